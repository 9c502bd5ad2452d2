#include "vm/heap/object.h"

#include "vm/heap/allocate.h"

Slot load_value(const void *address, char letter) {
    switch (letter) {
    case 'Z': return (Slot){.j = *(const uint8_t *)address};
    case 'B': return (Slot){.j = *(const int8_t *)address};
    case 'C': return (Slot){.j = *(const uint16_t *)address};
    case 'S': return (Slot){.j = *(const int16_t *)address};
    case 'I':
    case 'F': return (Slot){.j = *(const int32_t *)address};
    default: return *(const Slot *)address;
    }
}

void store_value(void *address, char letter, Slot value) {
    if (letter == 'Z') value.i &= 1;
    if (type_is_reference(letter))
        store_ref((Object **)address, value.ref);
    else
        memcpy(address, &value, type_size(letter));
}
