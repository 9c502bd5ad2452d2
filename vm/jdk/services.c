/* Small classes whose natives no library of the JDK has: Perf, ScopedMemoryAccess, VectorSupport and the
 * foreign linker's. */
#include "vm/interp/stack.h"
#include "vm/jdk/objects.h"

/* No tool can attach to this VM, so a counter is just memory. */
static jobject new_counter(JNIEnv *env, const void *value, size_t size, size_t capacity) {
    void *memory = arena_alloc(&vm.classes.boot.arena, capacity);
    memcpy(memory, value, size < capacity ? size : capacity);
    return (*env)->NewDirectByteBuffer(env, memory, (jlong)capacity);
}

static jobject create_long(JNIEnv *env, jobject perf, jstring name, jint variability, jint units, jlong value) {
    return new_counter(env, &value, sizeof value, sizeof value);
}

static jobject create_bytes(JNIEnv *env, jobject perf, jstring name, jint variability, jint units, jbyteArray value,
                            jint capacity) {
    if (value && capacity >= 0)
        return new_counter(env, ELEMENTS(jbyte, deref(value)), (size_t)deref(value)->length, (size_t)capacity);
    throw_illegal_argument(thread_of(env), NULL);
    return NULL;
}

static jobject attach(JNIEnv *env) {
    throw_illegal_argument(thread_of(env), "attaching to a VM's performance counters is not supported");
    return NULL;
}

static jlong elapsed_ticks(void) { return monotonic_nanos() - vm.start_nanos; }
static jlong ticks_per_second(void) { return NANOS_PER_SECOND; }

const VmNative perf_natives[] = {
    {"registerNatives", do_nothing},
    {"createLong", create_long},
    {"createByteArray", create_bytes},
    {"attach", attach},
    {"detach", do_nothing},
    {"highResCounter", elapsed_ticks},
    {"highResFrequency", ticks_per_second},
    {0},
};

/* Each access is a method of ScopedMemoryAccess that checks its scope and then touches the memory. */
static bool is_mid_access(const Thread *thread, const Class *accessor) {
    for (Activation at = innermost_activation(thread); at.method; at = caller_of(at))
        if (at.method->owner == accessor && !starts_with(at.method->info->name, "closeScope")) return true;
    return false;
}

static bool any_is_mid_access(const Class *accessor) {
    VEC_FOREACH (other, vm.scheduler.threads)
        if (is_mid_access(*other, accessor)) return true;
    return false;
}

/* The scope already refuses new accesses, so its memory can be freed once those under way have ended. */
static jboolean close_scope(JNIEnv *env, jobject self) {
    while (any_is_mid_access(deref(self)->klass)) yield_turn(thread_of(env));
    return true;
}

const VmNative scoped_memory_natives[] = {{"registerNatives", do_nothing}, {"closeScope0", close_scope}, {0}};

/* There are no vector registers to use, and the Vector API falls back on its Java code. */
static jint no_lanes(void) { return -1; }

const VmNative vector_natives[] = {{"registerNatives", no_lanes}, {"getMaxLaneCount", no_lanes}, {0}};

static void refuse_linker(JNIEnv *env) {
    throw_new(thread_of(env), "java/lang/UnsatisfiedLinkError", "the foreign linker is not supported by jvmdiff's VM");
}

const VmNative foreign_linker_natives[] = {{"registerNatives", refuse_linker}, {0}};
