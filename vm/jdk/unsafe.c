/* jdk.internal.misc.Unsafe, apart from its accesses to memory, which are leaves of the interpreter. */
#include "vm/classes/define.h"
#include "vm/classes/link.h"
#include "vm/jdk/members.h"
#include "vm/jdk/objects.h"
#include "vm/jni/arrays.h"
#include "vm/jni/calls.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/waiting.h"

static void *pointer_to(jlong address) { return (void *)(uintptr_t)address; }

static jobject get_uncompressed_object(JNIEnv *env, jobject unsafe, jlong address) {
    return hold(thread_of(env), *(Object **)pointer_to(address));
}

static jlong reallocate_memory(JNIEnv *env, jobject unsafe, jlong address, jlong size) {
    return (jlong)(uintptr_t)realloc(pointer_to(address), (size_t)size);
}

static jlong allocate_memory(JNIEnv *env, jobject unsafe, jlong size) { return (jlong)(uintptr_t)malloc((size_t)size); }

static void free_memory(JNIEnv *env, jobject unsafe, jlong address) { free(pointer_to(address)); }

static jlong reflected_offset(JNIEnv *env, jobject reflected, bool is_static) {
    const Field *field = field_of_reflected(deref(reflected));
    if (field_is(field, ACC_STATIC) != is_static) throw_illegal_argument(thread_of(env), NULL);
    return field->offset;
}

static jlong instance_offset(JNIEnv *env, jobject unsafe, jobject field) { return reflected_offset(env, field, false); }
static jlong static_offset(JNIEnv *env, jobject unsafe, jobject field) { return reflected_offset(env, field, true); }

static jobject static_base(JNIEnv *env, jobject unsafe, jobject field) {
    static_offset(env, unsafe, field);
    return hold(thread_of(env), field_of_reflected(deref(field))->owner->mirror);
}

static jlong named_offset(JNIEnv *env, jobject unsafe, jclass type, jstring name) {
    const Class *klass = class_of_handle(type);
    SCRATCH_ARENA(scratch);
    const char *text = text_in(&scratch, deref(name));
    for (uint32_t i = 0; i < klass->field_count; i++)
        if (strcmp(klass->fields[i].info->name, text) == 0) return klass->fields[i].offset;
    throw_new(thread_of(env), "java/lang/InternalError", NULL);
    return 0;
}

static jint array_index_scale(JNIEnv *env, jobject unsafe, jclass type) {
    const Class *klass = class_of_handle(type);
    if (!klass->component)
        throw_new(thread_of(env), "java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
    return 1 << klass->element_shift;
}

static jint array_base_offset(JNIEnv *env, jobject unsafe, jclass type) {
    array_index_scale(env, unsafe, type);
    return ARRAY_DATA_OFFSET;
}

static jboolean should_be_initialized(JNIEnv *env, jobject unsafe, jclass type) {
    const Class *klass = class_of_handle(type);
    return klass->file && klass->state != CLASS_INITIALIZED;
}

static void ensure_initialized(JNIEnv *env, jobject unsafe, jclass type) {
    initialize_class(thread_of(env), class_of_handle(type));
}

static jobject allocate_unconstructed(JNIEnv *env, jobject unsafe, jclass type) {
    Thread *thread = thread_of(env);
    if (type) return hold(thread, allocate_instance(thread, class_of_handle(type)));
    throw_null_pointer(thread);
    return NULL;
}

static jclass define(JNIEnv *env, jobject unsafe, jstring name, jbyteArray bytes, jint offset, jint length,
                     jobject loader, jobject domain) {
    Thread *thread = thread_of(env);
    if (!check_array_region(thread, bytes, offset, length)) return NULL;
    SCRATCH_ARENA(scratch);
    Definition definition = {
        .loader = loader_of(deref(loader)),
        .name = name ? slashed_name(&scratch, text_in(&scratch, deref(name))) : NULL,
        .bytes = {arena_copy(&scratch, ELEMENTS(char, deref(bytes)) + offset, (size_t)length), (size_t)length},
        .protection_domain = domain,
    };
    return hold(thread, mirror_of(define_class(thread, &definition)));
}

static void throw_exception(JNIEnv *env, jobject unsafe, jthrowable exception) { (*env)->Throw(env, exception); }

static void park(JNIEnv *env, jobject unsafe, jboolean absolute, jlong time) {
    thread_park(thread_of(env), absolute, time);
}

static void unpark(JNIEnv *env, jobject unsafe, jobject peer) {
    Thread *target = peer && is_subtype(deref(peer)->klass, vm.known.Thread) ? thread_of_peer(deref(peer)) : NULL;
    if (target) thread_unpark(target);
}

static jint load_average(JNIEnv *env, jobject unsafe, jdoubleArray averages, jint count) {
    return getloadavg(ELEMENTS(double, deref(averages)), count);
}

/* What an access comes to when its leaf has declined. */
static jlong report_fault(JNIEnv *env) {
    throw_new(thread_of(env), "java/lang/InternalError", "a fault occurred in an unsafe memory access operation");
    return 0;
}

const VmNative unsafe_natives[] = {
    {"getUncompressedObject", get_uncompressed_object},
    {"registerNatives", do_nothing},
    {"writeback0", do_nothing},
    {"writebackPreSync0", do_nothing},
    {"writebackPostSync0", do_nothing},
    {"allocateMemory0", allocate_memory},
    {"reallocateMemory0", reallocate_memory},
    {"freeMemory0", free_memory},
    {"objectFieldOffset0", instance_offset},
    {"objectFieldOffset1", named_offset},
    {"staticFieldOffset0", static_offset},
    {"staticFieldBase0", static_base},
    {"arrayBaseOffset0", array_base_offset},
    {"arrayIndexScale0", array_index_scale},
    {"shouldBeInitialized0", should_be_initialized},
    {"ensureClassInitialized0", ensure_initialized},
    {"allocateInstance", allocate_unconstructed},
    {"defineClass0", define},
    {"throwException", throw_exception},
    {"park", park},
    {"unpark", unpark},
    {"getLoadAverage0", load_average},
    {NULL, report_fault},
};
