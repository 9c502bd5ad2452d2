/* System.arraycopy. */
#pragma once

#include "vm/heap/allocate.h"

static inline bool array_has_range(const Object *array, int32_t index, int32_t count) {
    return (index | count) >= 0 && count <= array->length - index;
}

/* Never throws or collects. Returns false, having copied nothing, whenever array_copy must decide. */
static inline bool try_array_copy(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count) {
    if (!from || !to) return false;
    const Class *klass = to->klass;
    if (!klass->component || (from->klass != klass && !is_subtype(from->klass, klass))) return false;
    if (!array_has_range(from, from_index, count) || !array_has_range(to, to_index, count)) return false;
    char *target = ELEMENTS(char, to) + ((size_t)to_index << klass->element_shift);
    memmove(target, ELEMENTS(char, from) + ((size_t)from_index << klass->element_shift),
            (size_t)count << klass->element_shift);
    if (klass->shape == SHAPE_REFERENCE_ARRAY && (char *)to < vm.heap.young)
        remember_range((Object **)target, (size_t)count);
    return true;
}

/* With every check and exception. May collect. */
void array_copy(Thread *thread, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count);
