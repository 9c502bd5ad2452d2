#include "vm/jdk/array_copy.h"

#include "vm/jdk/objects.h"

#define STORE_ERROR "java/lang/ArrayStoreException"
#define BOUNDS_ERROR "java/lang/ArrayIndexOutOfBoundsException"

static const char *element_word(const Object *array) {
    return array->klass->shape == SHAPE_REFERENCE_ARRAY ? "object array" : array->klass->component->name;
}

static bool check_kinds(Thread *thread, const Object *from, const Object *to) {
    SCRATCH_ARENA(scratch);
    if (!from || !to)
        throw_null_pointer(thread);
    else if (!from->klass->component)
        throw_new(thread, STORE_ERROR, "arraycopy: source type %s is not an array", class_name(&scratch, from->klass));
    else if (!to->klass->component)
        throw_new(thread, STORE_ERROR, "arraycopy: destination type %s is not an array",
                  class_name(&scratch, to->klass));
    else if (strcmp(element_word(from), element_word(to)) != 0)
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]", element_word(from),
                  element_word(to));
    else
        return true;
    return false;
}

static bool refuse_index(Thread *thread, const char *which, int64_t index, const Object *array) {
    throw_new(thread, BOUNDS_ERROR, "arraycopy: %s index %lld out of bounds for %s[%d]", which, (long long)index,
              element_word(array), array->length);
    return false;
}

static bool check_ranges(Thread *thread, const Object *from, int64_t from_index, const Object *to, int64_t to_index,
                         int32_t count) {
    if (from_index < 0) return refuse_index(thread, "source", from_index, from);
    if (to_index < 0) return refuse_index(thread, "destination", to_index, to);
    if (count < 0) {
        throw_new(thread, BOUNDS_ERROR, "arraycopy: length %d is negative", count);
        return false;
    }
    if (from_index + count > from->length) return refuse_index(thread, "last source", from_index + count, from);
    if (to_index + count > to->length) return refuse_index(thread, "last destination", to_index + count, to);
    return true;
}

static void refuse_element(Thread *thread, const Class *source, const Class *target) {
    SCRATCH_ARENA(scratch);
    if (is_subtype(target, source))
        throw_new(thread, STORE_ERROR,
                  "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                  "destination array, %s",
                  class_name(&scratch, source), class_name(&scratch, target));
    else
        throw_new(thread, STORE_ERROR, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                  class_name(&scratch, source), class_name(&scratch, target));
}

void array_copy(Thread *thread, Object *from, int32_t from_index, Object *to, int32_t to_index, int32_t count) {
    if (try_array_copy(from, from_index, to, to_index, count)) return;
    if (!check_kinds(thread, from, to) || !check_ranges(thread, from, from_index, to, to_index, count)) return;
    /* What is left is two arrays of references and an element that does not fit. Those before it are copied. */
    while (try_array_copy(from, from_index++, to, to_index++, 1)) continue;
    refuse_element(thread, from->klass->component, to->klass->component);
}

JVM_FUNCTION(void, JVM_ArrayCopy, JNIEnv *env, jclass system, jobject from, jint from_index, jobject to, jint to_index,
             jint count) {
    ENTER_VM(env);
    array_copy(thread, deref(from), from_index, deref(to), to_index, count);
}
