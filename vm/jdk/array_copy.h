/* System.arraycopy. */
#pragma once

#include "vm/heap/allocate.h"

static inline bool array_has_range(const Object *array, int32_t index, int32_t count) {
    return (index | count) >= 0 && count <= array->length - index;
}

/* Whether a range of `from` holds only what an array of `klass` can. */
static inline bool elements_fit(const Object *from, int32_t index, int32_t count, const Class *klass) {
    if (from->klass == klass || is_subtype(from->klass, klass)) return true;
    if (from->klass->shape != SHAPE_REFERENCE_ARRAY || klass->shape != SHAPE_REFERENCE_ARRAY) return false;
    for (int32_t i = index; i < index + count; i++) {
        const Object *element = ELEMENTS(Object *, from)[i];
        if (element && !is_subtype(element->klass, klass->component)) return false;
    }
    return true;
}

/* Never throws or collects. Returns false, having copied nothing, whenever array_copy must decide. */
static inline bool try_array_copy(Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count) {
    if (!from || !to || !from->klass->component || !to->klass->component) return false;
    if (!array_has_range(from, from_index, count) || !array_has_range(to, to_index, count)) return false;
    const Class *klass = to->klass;
    if (!elements_fit(from, from_index, count, klass)) return false;
    char *target = ELEMENTS(char, to) + ((size_t)to_index << klass->element_shift);
    const char *source = ELEMENTS(char, from) + ((size_t)from_index << klass->element_shift);
    memmove(target, source, (size_t)count << klass->element_shift);
    if (klass->shape == SHAPE_REFERENCE_ARRAY && (char *)to < vm.heap.young)
        remember_copy((Object **)target, (Object *const *)source, (size_t)count);
    return true;
}

/* With every check and exception. May collect. */
void array_copy(Thread *thread, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count);
