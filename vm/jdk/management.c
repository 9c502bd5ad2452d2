/* The platform MXBeans for the run time, classes and memory. What the VM keeps no figure for reaches libmanagement's
 * own natives, and through them a table of functions that all refuse. */
#include "vm/interp/invoke.h"
#include "vm/jdk/objects.h"

#include <unistd.h>

enum { TABLE_SIZE = 64, GET_VERSION_SLOT = 2, INTERFACE_VERSION = 0x20030000 };

static jint interface_version(void) { return INTERFACE_VERSION; }

static jlong refuse(JNIEnv *env) {
    ENTER_VM(env);
    throw_unsupported(thread, "this management operation is not supported by jvmdiff's VM");
    return 0;
}

JVM_FUNCTION(const void *, JVM_GetManagement, jint version) {
    static void *const table[TABLE_SIZE] = {[GET_VERSION_SLOT] = interface_version,
                                            [GET_VERSION_SLOT + 1 ... TABLE_SIZE - 1] = refuse};
    return table;
}

static void declare_optional_support(JNIEnv *env, jclass mirror) {
    static const char *const supported[] = {"currentThreadCpuTimeSupport", "objectMonitorUsageSupport",
                                            "synchronizerUsageSupport"};
    for (size_t i = 0; i < COUNT_OF(supported); i++)
        FIELD_AT(uint8_t, deref(mirror), field_offset(class_of_handle(mirror), supported[i])) = true;
}

static jboolean yes(void) { return true; }
static jboolean no(void) { return false; }
static jint process_id(void) { return getpid(); }
static jlong uptime(void) { return (monotonic_nanos() - vm.start_nanos) / NANOS_PER_MILLI; }
static jlong start_time(void) { return wall_millis() - uptime(); }
static jlong classes_ever_loaded(void) { return (jlong)(vm.classes.classes.count + vm.classes.unloaded_count); }
static jlong classes_unloaded(void) { return (jlong)vm.classes.unloaded_count; }
static jboolean logs_classes(void) { return vm.options.log_classes; }
static jint live_threads(void) { return (jint)vm.scheduler.threads.count; }
static jint peak_threads(void) { return (jint)vm.scheduler.peak_count; }
static jlong threads_ever_started(void) { return (jlong)vm.scheduler.started_count; }

static jint daemon_threads(void) {
    jint count = 0;
    VEC_FOREACH (thread, vm.scheduler.threads) count += (*thread)->daemon;
    return count;
}

const VmNative vm_management_natives[] = {
    {"initOptionalSupportFields", declare_optional_support},
    {"isThreadCpuTimeEnabled", yes},
    {"isThreadContentionMonitoringEnabled", no},
    {"isThreadAllocatedMemoryEnabled", no},
    {"getVerboseGC", no},
    {"getVerboseClass", logs_classes},
    {"getProcessId", process_id},
    {"getStartupTime", start_time},
    {"getUptime0", uptime},
    {"getTotalClassCount", classes_ever_loaded},
    {"getUnloadedClassCount", classes_unloaded},
    {"getTotalThreadCount", threads_ever_started},
    {"getLiveThreadCount", live_threads},
    {"getPeakThreadCount", peak_threads},
    {"getDaemonThreadCount", daemon_threads},
    {0},
};

/* What the beans give for a figure that is undefined. */
static jlong undefined(void) { return -1; }

static jobject new_usage(Thread *thread, size_t used, size_t committed, jlong most) {
    Class *usage = system_class(thread, "java/lang/management/MemoryUsage");
    return hold(thread, construct(thread, usage, "(JJJJ)V", undefined(), (jlong)used, (jlong)committed, most));
}

/* Outside the heap, it counts the memory of classes. */
static jobject memory_usage(JNIEnv *env, jobject bean, jboolean heap) {
    if (heap) return new_usage(thread_of(env), heap_used_size(), heap_current_size(), (jlong)heap_max_size());
    size_t metadata = 0;
    VEC_FOREACH (klass, vm.classes.classes) metadata += (*klass)->arena.size;
    return new_usage(thread_of(env), metadata, metadata, undefined());
}

/* A NULL bean is a failure, which is passed on. */
static jobject array_of_one(Thread *thread, const char *interface, Object *bean) {
    Handle element = hold(thread, bean);
    Handle array = element ? hold_new_array(thread, system_class(thread, interface), 1) : NULL;
    if (array) set_element(deref(array), 0, deref(element));
    return array;
}

static jobject memory_pools(JNIEnv *env) {
    Thread *thread = thread_of(env);
    Handle name = hold(thread, new_string(thread, "heap"));
    Class *pool = name ? system_class(thread, "sun/management/MemoryPoolImpl") : NULL;
    return array_of_one(thread, "java/lang/management/MemoryPoolMXBean",
                        construct(thread, pool, "(Ljava/lang/String;ZJJ)V", name, JNI_TRUE, undefined(), undefined()));
}

static jobject memory_managers(JNIEnv *env) {
    Thread *thread = thread_of(env);
    Handle name = hold(thread, new_string(thread, "mark-compact"));
    Class *collector = name ? system_class(thread, "sun/management/GarbageCollectorImpl") : NULL;
    return array_of_one(thread, "java/lang/management/MemoryManagerMXBean",
                        construct(thread, collector, "(Ljava/lang/String;)V", name));
}

static jobject heap_usage(JNIEnv *env, jobject pool) { return memory_usage(env, pool, true); }

/* As far as the heap has reached since it last gave pages back. */
static jobject peak_heap_usage(JNIEnv *env) {
    size_t peak = (size_t)(vm.heap.touched - vm.heap.base);
    return new_usage(thread_of(env), peak, peak, (jlong)heap_max_size());
}

static jobject no_usage(void) { return NULL; }

static jlong collection_count(void) { return (jlong)vm.heap.collections; }

const VmNative memory_management_natives[] = {
    {"getMemoryUsage0", memory_usage},
    {"getMemoryPools0", memory_pools},
    {"getUsage0", heap_usage},
    {"getPeakUsage0", peak_heap_usage},
    {"getCollectionUsage0", no_usage},
    {"getMemoryManagers0", memory_managers},
    {"getCollectionCount", collection_count},
    {"getCollectionTime", undefined},
    {0},
};
