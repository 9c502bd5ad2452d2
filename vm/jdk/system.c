/* The process and the machine: clocks, memory, properties, native libraries and the end. */
#include "vm/jdk/objects.h"
#include "vm/jni/invocation.h"
#include "vm/launch/boot.h"
#include "vm/threads/carrier.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>

/* For the functions that the JDK calls without a JNIEnv. */
#define ENTER_VM_HERE ENTER_VM(&current_thread()->jni)

JVM_FUNCTION(jlong, JVM_CurrentTimeMillis, JNIEnv *env, jclass klass) { return wall_millis(); }
JVM_FUNCTION(jlong, JVM_NanoTime, JNIEnv *env, jclass klass) { return monotonic_nanos(); }

/* The nanoseconds since a second of the epoch, or -1 if that is 2^32 seconds away or more. */
JVM_FUNCTION(jlong, JVM_GetNanoTimeAdjustment, JNIEnv *env, jclass klass, jlong second) {
    int64_t now = clock_nanos(CLOCK_REALTIME), seconds;
    if (__builtin_sub_overflow(now / NANOS_PER_SECOND, second, &seconds) || seconds > UINT32_MAX ||
        seconds < -(int64_t)UINT32_MAX)
        return -1;
    return seconds * NANOS_PER_SECOND + now % NANOS_PER_SECOND;
}

JVM_FUNCTION(void, JVM_GC, void) {
    ENTER_VM_HERE;
    if (!vm.options.ignores_explicit_gc) heap_collect();
}

JVM_FUNCTION(jlong, JVM_MaxMemory, void) { return (jlong)heap_max_size(); }

JVM_FUNCTION(jlong, JVM_TotalMemory, void) {
    ENTER_VM_HERE;
    return (jlong)heap_current_size();
}

JVM_FUNCTION(jlong, JVM_FreeMemory, void) {
    ENTER_VM_HERE;
    return (jlong)(heap_current_size() - heap_used_size());
}

/* RMI asks how long ago everything was collected, to decide whether to force that. No clock is kept for it. */
JVM_FUNCTION(jlong, JVM_MaxObjectInspectionAge, void) { return 0; }

JVM_FUNCTION(jint, JVM_ActiveProcessorCount, void) {
    if (vm.options.processor_count) return vm.options.processor_count;
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

JVM_FUNCTION(jboolean, JVM_IsUseContainerSupport, void) { return false; }
JVM_FUNCTION(jboolean, JVM_SupportsCX8, void) { return true; }

JVM_FUNCTION(void, JVM_BeforeHalt, void) {}

JVM_FUNCTION(void, JVM_Halt, jint status) {
    ENTER_VM_HERE;
    halt_vm(status);
}

/* Names and values in turn. */
JVM_FUNCTION(jobjectArray, JVM_GetProperties, JNIEnv *env) {
    ENTER_VM(env);
    Handle array = hold_new_array(thread, vm.known.String, 2 * vm.options.properties.count);
    for (size_t i = 0; array && i < 2 * vm.options.properties.count; i++) {
        Property property = vm.options.properties.items[i / 2];
        if (!put_element(thread, array, i, new_platform_string(thread, i % 2 ? property.value : property.name)))
            return NULL;
    }
    return array;
}

JVM_FUNCTION(jobjectArray, JVM_GetVmArguments, JNIEnv *env) {
    ENTER_VM(env);
    Handle array = hold_new_array(thread, vm.known.String, vm.options.arguments.count);
    for (size_t i = 0; array && i < vm.options.arguments.count; i++)
        if (!put_element(thread, array, i, new_platform_string(thread, vm.options.arguments.items[i]))) return NULL;
    return array;
}

JVM_FUNCTION(jobject, JVM_InitAgentProperties, JNIEnv *env, jobject properties) { return properties; }

JVM_FUNCTION(jstring, JVM_GetTemporaryDirectory, JNIEnv *env) {
    ENTER_VM(env);
    return hold(thread, new_string(thread, P_tmpdir));
}

JVM_FUNCTION(char *, JVM_NativePath, char *path) { return path; }

JVM_FUNCTION(void *, JVM_LoadLibrary, const char *path, jboolean throws) {
    void *library = dlopen(path, RTLD_LAZY);
    if (!library && throws) {
        const char *reason = dlerror();
        ENTER_VM_HERE;
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "%s: %s", path, reason);
    }
    return library;
}

JVM_FUNCTION(void, JVM_UnloadLibrary, void *library) { dlclose(library); }
JVM_FUNCTION(void *, JVM_FindLibraryEntry, void *library, const char *name) { return dlsym(library, name); }

JVM_FUNCTION(jboolean, JVM_IsSupportedJNIVersion, jint version) { return is_supported_jni_version(version); }
