#include "vm/classes/boxes.h"

#include "vm/heap/allocate.h"

static const struct {
    char letter;
    const char *name;
} box_types[BOX_COUNT] = {
    {'I', "java/lang/Integer"},   {'J', "java/lang/Long"}, {'Z', "java/lang/Boolean"}, {'D', "java/lang/Double"},
    {'C', "java/lang/Character"}, {'B', "java/lang/Byte"}, {'S', "java/lang/Short"},   {'F', "java/lang/Float"},
};

bool load_box_classes(Thread *thread) {
    for (size_t i = 0; i < BOX_COUNT; i++) {
        Class *klass = load_class(thread, &vm.classes.boot, box_types[i].name);
        if (!klass) return false;
        vm.known.boxes[i] = (Box){klass, field_offset(klass, "value")};
    }
    return true;
}

Object *box_value(Thread *thread, char letter, Slot value) {
    size_t i = 0;
    while (i < BOX_COUNT - 1 && box_types[i].letter != letter) i++;
    Object *box = instantiate(thread, vm.known.boxes[i].klass);
    if (box) store_value((char *)box + vm.known.boxes[i].value_offset, letter, value);
    return box;
}

char unbox_value(const Object *object, Slot *value) {
    for (size_t i = 0; object && i < BOX_COUNT; i++) {
        if (object->klass != vm.known.boxes[i].klass) continue;
        *value = load_value((const char *)object + vm.known.boxes[i].value_offset, box_types[i].letter);
        return box_types[i].letter;
    }
    return 0;
}
