/* java.lang.reflect.Array. */
#include "vm/classes/arrays.h"
#include "vm/classes/boxes.h"
#include "vm/classfile/opcodes.h"
#include "vm/jdk/objects.h"
#include "vm/jdk/widen.h"

static Object *checked_array(Thread *thread, jobject handle, bool primitive) {
    Object *array = deref(handle);
    if (!array)
        throw_null_pointer(thread);
    else if (!array->klass->component)
        throw_illegal_argument(thread, "Argument is not an array");
    else if (primitive && array->klass->shape != SHAPE_PRIMITIVE_ARRAY)
        throw_illegal_argument(thread, "Argument is not an array of primitive type");
    else
        return array;
    return NULL;
}

/* NULL with an exception pending, also when `array` is NULL. */
static void *element_address(Thread *thread, Object *array, jint index) {
    if (!array) return NULL;
    if (index >= 0 && index < array->length)
        return ELEMENTS(char, array) + ((size_t)index << array->klass->element_shift);
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", NULL);
    return NULL;
}

static char element_letter(const Object *array) { return array->klass->component->letter; }

JVM_FUNCTION(jint, JVM_GetArrayLength, JNIEnv *env, jobject handle) {
    ENTER_VM(env);
    const Object *array = checked_array(thread, handle, false);
    return array ? array->length : 0;
}

JVM_FUNCTION(jobject, JVM_GetArrayElement, JNIEnv *env, jobject array, jint index) {
    ENTER_VM(env);
    const void *address = element_address(thread, checked_array(thread, array, false), index);
    if (!address) return NULL;
    char letter = element_letter(deref(array));
    Slot value = load_value(address, letter);
    return hold(thread, type_is_reference(letter) ? value.ref : box_value(thread, letter, value));
}

/* `code` is a type code of the newarray instruction. */
JVM_FUNCTION(jvalue, JVM_GetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jint code) {
    ENTER_VM(env);
    jvalue result = {0};
    const void *address = element_address(thread, checked_array(thread, array, true), index);
    if (!address) return result;
    char letter = element_letter(deref(array));
    Slot value = load_value(address, letter);
    if (widen(thread, &value, letter, array_type_letter(code))) store_value(&result, array_type_letter(code), value);
    return result;
}

JVM_FUNCTION(void, JVM_SetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jvalue given,
             unsigned char code) {
    ENTER_VM(env);
    void *address = element_address(thread, checked_array(thread, array, true), index);
    if (!address) return;
    char letter = element_letter(deref(array));
    Slot value = load_value(&given, array_type_letter(code));
    if (widen(thread, &value, array_type_letter(code), letter)) store_value(address, letter, value);
}

JVM_FUNCTION(void, JVM_SetArrayElement, JNIEnv *env, jobject handle, jint index, jobject given) {
    ENTER_VM(env);
    Object *array = checked_array(thread, handle, false);
    if (!array) return;
    const Class *component = array->klass->component;
    Slot value = {.ref = deref(given)};
    /* A null for a primitive element is refused ahead of a bad index. */
    void *address = value.ref || !class_is_primitive(component) ? element_address(thread, array, index) : NULL;
    if (thread->exception) return;
    if (class_is_primitive(component)) {
        if (!widen_box(thread, deref(given), component->letter, &value)) return;
    } else if (value.ref && !is_subtype(value.ref->klass, component)) {
        throw_illegal_argument(thread, "array element type mismatch");
        return;
    }
    store_value(address, component->letter, value);
}

static Handle new_dimensions(Thread *thread, Class *klass, int count, const int32_t *lengths) {
    for (int i = 0; i < count; i++)
        if (lengths[i] < 0) {
            throw_new(thread, "java/lang/NegativeArraySizeException", "%d", lengths[i]);
            return NULL;
        }
    if (klass->letter == 'V' || class_dimensions(klass) + count > MAX_ARRAY_DIMENSIONS) {
        throw_illegal_argument(thread, NULL);
        return NULL;
    }
    for (int i = 0; klass && i < count; i++) klass = array_class_of(thread, klass);
    return klass ? hold(thread, new_multi_array(thread, klass, count, lengths)) : NULL;
}

JVM_FUNCTION(jobject, JVM_NewArray, JNIEnv *env, jclass component, jint length) {
    ENTER_VM(env);
    if (component) return new_dimensions(thread, class_of_handle(component), 1, &length);
    throw_null_pointer(thread);
    return NULL;
}

JVM_FUNCTION(jobject, JVM_NewMultiArray, JNIEnv *env, jclass component, jintArray dimensions) {
    ENTER_VM(env);
    if (!component || !dimensions) {
        throw_null_pointer(thread);
        return NULL;
    }
    int32_t lengths[MAX_ARRAY_DIMENSIONS], count = deref(dimensions)->length;
    if (count == 0 || count > MAX_ARRAY_DIMENSIONS) {
        throw_illegal_argument(thread, NULL);
        return NULL;
    }
    memcpy(lengths, ELEMENTS(int32_t, deref(dimensions)), (size_t)count * sizeof *lengths);
    return new_dimensions(thread, class_of_handle(component), count, lengths);
}
