#include "vm/jdk/widen.h"

#include "vm/classes/boxes.h"
#include "vm/jdk/objects.h"

static const char *wider_types(char letter) {
    switch (letter) {
    case 'B': return "SIJFD";
    case 'S':
    case 'C': return "IJFD";
    case 'I': return "JFD";
    case 'J': return "FD";
    case 'F': return "D";
    default: return "";
    }
}

bool widen(Thread *thread, Slot *value, char from, char to) {
    if (from == to) return true;
    if (!strchr(wider_types(from), to)) {
        throw_illegal_argument(thread, "argument type mismatch");
        return false;
    }
    int64_t integer = from == 'J' ? value->j : value->i;
    if (to == 'J') value->j = integer;
    if (to == 'F') value->f = (float)integer;
    if (to == 'D') value->d = from == 'F' ? (double)value->f : (double)integer;
    return true;
}

bool widen_box(Thread *thread, const Object *box, char to, Slot *value) {
    if (box) return widen(thread, value, unbox_value(box, value), to);
    throw_illegal_argument(thread, NULL);
    return false;
}
