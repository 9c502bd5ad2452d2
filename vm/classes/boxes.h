/* Integer and its kin. */
#pragma once

#include "vm/classes/class.h"

enum { BOX_COUNT = 8 };

typedef struct {
    Class *klass;
    uint32_t value_offset;
} Box;

/* Fills vm.known.boxes. */
bool load_box_classes(Thread *thread);

/* A new box for a value of the primitive type `letter`. Returns NULL with an exception pending. May collect. */
Object *box_value(Thread *thread, char letter, Slot value);

/* Returns the descriptor letter of a box's type and reads its value, or returns 0 for any other object or null. */
char unbox_value(const Object *object, Slot *value);
