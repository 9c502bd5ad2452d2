/* The JNI functions on arrays and direct buffers. */
#include "vm/jni/arrays.h"

#include "vm/classes/arrays.h"
#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"

#define OUT_OF_BOUNDS "java/lang/ArrayIndexOutOfBoundsException"

jsize jni_GetArrayLength(JNIEnv *env, jarray array) {
    ENTER_VM(env);
    return deref(array)->length;
}

jobjectArray jni_NewObjectArray(JNIEnv *env, jsize length, jclass type, jobject initial) {
    ENTER_JNI(env);
    Class *component = class_of_handle(type);
    if (!initialize_class(thread, class_element(component))) return NULL;
    Object *array = new_array_of(thread, component, length);
    for (jsize i = 0; array && initial && i < length; i++) set_element(array, i, deref(initial));
    return new_local(thread, array);
}

static bool check_index(Thread *thread, jarray array, jsize index) {
    jsize length = deref(array)->length;
    if (index >= 0 && index < length) return true;
    throw_new(thread, OUT_OF_BOUNDS, "Index %d out of bounds for length %d", index, length);
    return false;
}

jobject jni_GetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index) {
    ENTER_JNI(env);
    return check_index(thread, array, index) ? new_local(thread, ELEMENTS(Object *, deref(array))[index]) : NULL;
}

static void throw_array_store(Thread *thread, const Class *array, jsize index, const Class *stored) {
    SCRATCH_ARENA(scratch);
    const char *more_dimensions = "";
    for (int i = class_dimensions(array); i > 1; i--) more_dimensions = arena_format(&scratch, "%s[]", more_dimensions);
    const Class *element = class_element(array);
    throw_new(thread, "java/lang/ArrayStoreException", "type mismatch: can not store %s to %s[%d]%s",
              class_name(&scratch, stored), class_name(&scratch, element), index, more_dimensions);
}

void jni_SetObjectArrayElement(JNIEnv *env, jobjectArray array, jsize index, jobject value) {
    ENTER_JNI(env);
    if (!check_index(thread, array, index)) return;
    if (!deref(value) || is_subtype(deref(value)->klass, deref(array)->klass->component))
        set_element(deref(array), index, deref(value));
    else
        throw_array_store(thread, deref(array)->klass, index, deref(value)->klass);
}

static jarray new_primitive_array(JNIEnv *env, char letter, jsize length) {
    ENTER_JNI(env);
    return new_local(thread, new_array_of(thread, primitive_class(letter), length));
}

static size_t size_of_elements(const Object *array, jsize count) {
    return (size_t)count << array->klass->element_shift;
}

static void *copy_elements(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_VM(env);
    size_t size = size_of_elements(deref(array), deref(array)->length);
    if (is_copy) *is_copy = size > 0;
    void *copy = malloc(size + 1);
    return copy ? memcpy(copy, ELEMENTS(char, deref(array)), size) : NULL;
}

static void release_elements(JNIEnv *env, jarray array, void *copy, jint mode) {
    ENTER_VM(env);
    if (mode != JNI_ABORT)
        memcpy(ELEMENTS(char, deref(array)), copy, size_of_elements(deref(array), deref(array)->length));
    if (mode != JNI_COMMIT) free(copy);
}

bool check_array_region(Thread *thread, jarray array, jsize start, jsize count) {
    jsize length = deref(array)->length;
    if (start >= 0 && count >= 0 && start <= length - count) return true;
    if (count < 0)
        throw_new(thread, OUT_OF_BOUNDS, "Length %d is negative", count);
    else
        throw_new(thread, OUT_OF_BOUNDS, "Array region %d..%lld out of bounds for length %d", start,
                  (long long)start + count, length);
    return false;
}

static void copy_region(JNIEnv *env, jarray array, jsize start, jsize count, void *buffer, bool into_array) {
    ENTER_JNI(env);
    if (!check_array_region(thread, array, start, count) || !count) return;
    char *region = ELEMENTS(char, deref(array)) + size_of_elements(deref(array), start);
    memmove(into_array ? region : buffer, into_array ? buffer : region, size_of_elements(deref(array), count));
}

#define PRIMITIVE(Name, Type, letter, member)                                                                          \
    jarray jni_New##Name##Array(JNIEnv *env, jsize length) { return new_primitive_array(env, letter, length); }        \
    Type *jni_Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) {                                 \
        return copy_elements(env, array, is_copy);                                                                     \
    }                                                                                                                  \
    void jni_Release##Name##ArrayElements(JNIEnv *env, jarray array, Type *copy, jint mode) {                          \
        release_elements(env, array, copy, mode);                                                                      \
    }                                                                                                                  \
    void jni_Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, Type *buffer) {               \
        copy_region(env, array, start, count, buffer, false);                                                          \
    }                                                                                                                  \
    void jni_Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize start, jsize count, const Type *buffer) {         \
        copy_region(env, array, start, count, (void *)buffer, true);                                                   \
    }
#include "vm/jni/types.def"

/* The thread keeps the turn until it has left its last critical region, which JNI forbids it to block in. */
void *jni_GetPrimitiveArrayCritical(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_VM(env);
    thread->critical_depth++;
    vm.heap.pins++;
    if (is_copy) *is_copy = JNI_FALSE;
    return ELEMENTS(char, deref(array));
}

void jni_ReleasePrimitiveArrayCritical(JNIEnv *env, jarray array, void *elements, jint mode) {
    ENTER_VM(env);
    if (!thread->critical_depth) return;
    thread->critical_depth--;
    vm.heap.pins--;
}

jobject jni_NewDirectByteBuffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER_JNI(env);
    Class *klass = system_class(thread, "java/nio/DirectByteBuffer");
    return new_local(thread, construct(thread, klass, "(JI)V", (jlong)(uintptr_t)address, (jint)capacity));
}

/* A field of java.nio.Buffer, or `otherwise` if the object is no direct buffer. */
static jlong direct_buffer_field(JNIEnv *env, jobject buffer, const char *name, char letter, jlong otherwise) {
    ENTER_VM(env);
    const Object *object = deref(buffer);
    const Class *direct = find_loaded_class(&vm.classes.boot, "sun/nio/ch/DirectBuffer");
    if (!object || !direct || !is_subtype(object->klass, direct)) return otherwise;
    const Class *owner = find_loaded_class(&vm.classes.boot, "java/nio/Buffer");
    return load_value((const char *)object + field_offset(owner, name), letter).j;
}

void *jni_GetDirectBufferAddress(JNIEnv *env, jobject buffer) {
    return (void *)(uintptr_t)direct_buffer_field(env, buffer, "address", 'J', 0);
}

jlong jni_GetDirectBufferCapacity(JNIEnv *env, jobject buffer) {
    return direct_buffer_field(env, buffer, "capacity", 'I', -1);
}
