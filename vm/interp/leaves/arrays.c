/* Leaves that make, fill and compare arrays. */
#include "vm/interp/leaves/leaf.h"
#include "vm/jdk/array_copy.h"

LEAF(get_length) {
    const Object *array = arguments[0].ref;
    return array && array->klass->component ? give_integer(array->length) : DECLINED;
}

LEAF(new_array_of_class) {
    const Class *component = class_of_mirror(arguments[0].ref);
    return component && component->array_class ? give_new(try_allocate_array(component->array_class, arguments[1].i))
                                               : DECLINED;
}

const LeafEntry array_leaves[] = {{"getLength", "", get_length}, {"newArray", "", new_array_of_class}, {0}};

static LeafResult copy_range(Object *original, int32_t from, int32_t length) {
    Object *copy = original && array_has_range(original, from, 0) ? try_allocate_array(original->klass, length) : NULL;
    if (copy)
        try_array_copy(original, from, copy, 0, length < original->length - from ? length : original->length - from);
    return give_new(copy);
}

LEAF(copy_of) { return copy_range(arguments[0].ref, 0, arguments[1].i); }

LEAF(copy_of_range) {
    int32_t from = arguments[1].i, to = arguments[2].i;
    return from >= 0 && to >= from ? copy_range(arguments[0].ref, from, to - from) : DECLINED;
}

static LeafResult fill(Object *array, int32_t from, int32_t to, Slot value) {
    if (!array || from < 0 || to < from || to > array->length) return DECLINED;
    const Class *klass = array->klass;
    bool holds_references = klass->shape == SHAPE_REFERENCE_ARRAY;
    if (holds_references && value.ref && !is_subtype(value.ref->klass, klass->component)) return DECLINED;
    size_t count = (size_t)(to - from);
    void *first = ELEMENTS(char, array) + ((size_t)from << klass->element_shift);
#define FILL(Type)                                                                                                     \
    for (size_t i = 0; i < count; i++) ((Type *)first)[i] = (Type)value.bits
    switch (klass->element_shift) {
    case 0: memset(first, value.i & klass->byte_mask, count); break;
    case 1: FILL(uint16_t); break;
    case 2: FILL(uint32_t); break;
    default: FILL(uint64_t); break;
    }
    if (holds_references && value.ref) remember_range((Object **)first, count);
    return NOTHING;
}

LEAF(fill_all) {
    return arguments[0].ref ? fill(arguments[0].ref, 0, arguments[0].ref->length, arguments[1]) : DECLINED;
}
LEAF(fill_range) { return fill(arguments[0].ref, arguments[1].i, arguments[2].i, arguments[3]); }

#define OVERLOADS(type)                                                                                                \
    {"copyOf", "([" type "I)", copy_of}, {"copyOfRange", "([" type "II)", copy_of_range},                              \
        {"fill", "([" type type ")", fill_all}, {                                                                      \
        "fill", "([" type "II" type ")", fill_range                                                                    \
    }

const LeafEntry arrays_leaves[] = {
    OVERLOADS("Z"),
    OVERLOADS("B"),
    OVERLOADS("C"),
    OVERLOADS("S"),
    OVERLOADS("I"),
    OVERLOADS("J"),
    OVERLOADS("F"),
    OVERLOADS("D"),
    OVERLOADS("Ljava/lang/Object;"),
    {0},
};

/* Gives the index of the first elements that differ, or else the complement of how many it has left unchecked. */
LEAF(mismatch) {
    const uint8_t *left = unsafe_address(arguments), *right = unsafe_address(arguments + 3);
    int32_t shift = arguments[7].i;
    if (arguments[6].i < 0) return DECLINED;
    size_t size = (size_t)arguments[6].i << shift, at = 0;
    while (size - at >= sizeof(uint64_t) && memcmp(left + at, right + at, sizeof(uint64_t)) == 0)
        at += sizeof(uint64_t);
    while (at < size && left[at] == right[at]) at++;
    return give_integer(at < size ? (int64_t)(at >> shift) : ~0);
}

GUARDED(mismatch, arguments[0].ref &&arguments[3].ref)

const LeafEntry array_support_leaves[] = {{"vectorizedMismatch", "", guarded_mismatch}, {0}};
