/* ThreadMXBean: what each thread waits for and holds, deadlocks, and the calling thread's processor time. */
#include "vm/interp/invoke.h"
#include "vm/interp/stack.h"
#include "vm/jdk/objects.h"
#include "vm/jdk/stack_trace.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/uncontended.h"

#include <sys/resource.h>

#define INFO_CLASS "java/lang/management/ThreadInfo"

/* The flags that ThreadInfo expects beside a thread's status. */
enum { STATE_SUSPENDED = 0x100000, STATE_IN_NATIVE = 0x400000 };

typedef struct {
    Object *object;
    Object *owner; /* a java.lang.Thread */
} Blocker;

/* The thread that holds a lock of java.util.concurrent. NULL for any other object. */
static Object *synchronizer_owner(const Object *object) {
    static const Class *ownable;
    if (!ownable)
        ownable = find_loaded_class(&vm.classes.boot, "java/util/concurrent/locks/AbstractOwnableSynchronizer");
    bool has_owner = object && ownable && is_subtype(object->klass, ownable);
    return has_owner ? get_ref(object, OFFSET_OF(ownable, exclusiveOwnerThread)) : NULL;
}

static Blocker park_blocker(const Thread *thread) {
    Object *object = get_ref(thread->peer, OFFSET_OF(vm.known.Thread, parkBlocker));
    return (Blocker){object, synchronizer_owner(object)};
}

/* A monitor with a queue is among the locks of its owner, or of a thread that waits on it. */
static Blocker blocker_of(const Thread *thread) {
    if (is_parked(thread)) return park_blocker(thread);
    VEC_FOREACH (other, vm.scheduler.threads)
        VEC_FOREACH (lock, (*other)->locks) {
            const Monitor *monitor = monitor_of(lock->object);
            if (thread->waiting_in == &monitor->entering || thread->waiting_in == &monitor->waiting)
                return (Blocker){lock->object, monitor->owner ? monitor->owner->peer : NULL};
        }
    return (Blocker){0};
}

static int32_t depth_of_frame(const Thread *thread, const Frame *frame) {
    int32_t depth = 0;
    for (Activation at = innermost_activation(thread); at.method; at = caller_of(at), depth++)
        if (at.frame == frame) return depth;
    return -1;
}

typedef struct {
    Handle objects, depths;
} HeldMonitors;

static HeldMonitors held_monitors(Thread *thread, const Thread *target, bool wanted, int32_t trace_depth) {
    SCRATCH_ARENA(scratch);
    size_t most = wanted ? target->locks.count : 0, count = 0;
    int32_t *depths = ARENA_NEW(&scratch, int32_t, most);
    Handle objects = hold_new_array(thread, vm.known.Object, most);
    for (size_t i = most; objects && i--;) {
        HeldLock lock = target->locks.items[i];
        depths[count] = depth_of_frame(target, lock.frame);
        if (monitor_is_held(target, lock.object) && depths[count] < trace_depth)
            put_element(thread, objects, count++, lock.object);
    }
    HeldMonitors held = {.objects = objects ? hold(thread, array_prefix(thread, objects, count)) : NULL};
    if (held.objects) held.depths = hold_primitives(thread, 'I', depths, count);
    return held;
}

/* What to tell of each thread. */
typedef struct {
    jint max_depth;
    bool monitors;
    Object **synchronizers; /* local handles of all that are held */
    size_t synchronizer_count;
} Request;

/* Nothing leads from a thread to the synchronizers that it holds. After a collection, objects lie side by side. */
static void find_held_synchronizers(Thread *thread, Request *request) {
    heap_collect();
    request->synchronizers = thread->handle_top;
    for (char *at = vm.heap.base; at < vm.heap.young; at += object_size((Object *)at))
        if (synchronizer_owner((Object *)at)) hold(thread, (Object *)at);
    request->synchronizer_count = (size_t)(thread->handle_top - request->synchronizers);
}

static Handle synchronizers_of(Thread *thread, Handle peer, const Request *request) {
    Handle array = hold_new_array(thread, vm.known.Object, request->synchronizer_count);
    if (!array) return NULL;
    size_t count = 0;
    for (size_t i = 0; i < request->synchronizer_count; i++)
        if (synchronizer_owner(request->synchronizers[i]) == deref(peer))
            put_element(thread, array, count++, request->synchronizers[i]);
    return hold(thread, array_prefix(thread, array, count));
}

static Object *new_thread_info(Thread *thread, Handle peer, const Request *request) {
    HANDLE_SCOPE(thread);
    Class *info_class = system_class(thread, INFO_CLASS);
    Handle trace = peer && info_class ? hold(thread, stack_trace_of(thread, peer, (uint32_t)request->max_depth)) : NULL;
    if (!trace) return NULL;
    const Thread *target = thread_of_peer(deref(peer));
    Blocker blocker = blocker_of(target);
    Handle object = hold(thread, blocker.object), owner = hold(thread, blocker.owner);
    jint state =
        (jint)target->status | (target->suspended ? STATE_SUSPENDED : 0) | (target->in_native ? STATE_IN_NATIVE : 0);
    HeldMonitors held = held_monitors(thread, target, request->monitors, deref(trace)->length);
    Handle synchronizers = held.depths ? synchronizers_of(thread, peer, request) : NULL;
    /* Waits are neither counted nor timed. */
    const jlong count = 0, time = -1;
    return !synchronizers ? NULL
                          : construct(thread, info_class,
                                      "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                      "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V",
                                      peer, state, object, owner, count, time, count, time, trace, held.objects,
                                      held.depths, synchronizers);
}

static Handle peer_with_id(Thread *thread, int64_t id) {
    VEC_FOREACH (other, vm.scheduler.threads)
        if ((*other)->peer && FIELD_AT(int64_t, (*other)->peer, OFFSET_OF(vm.known.Thread, tid)) == id)
            return hold(thread, (*other)->peer);
    return NULL;
}

static void fill_infos(Thread *thread, Handle ids, Handle infos, const Request *request) {
    Handle all = ids ? NULL : hold_live_threads(thread);
    for (int32_t i = 0; !thread->exception && i < deref(infos)->length && (ids || i < deref(all)->length); i++) {
        Handle peer = ids ? peer_with_id(thread, ELEMENTS(int64_t, deref(ids))[i])
                          : hold(thread, ELEMENTS(Object *, deref(all))[i]);
        put_element(thread, infos, (size_t)i, new_thread_info(thread, peer, request));
    }
}

static void get_infos(JNIEnv *env, jclass bean, jlongArray ids, jint max_depth, jobjectArray infos) {
    fill_infos(thread_of(env), ids, infos, &(Request){.max_depth = max_depth});
}

static jobject dump_threads(JNIEnv *env, jclass bean, jlongArray ids, jboolean monitors, jboolean synchronizers,
                            jint max_depth) {
    Thread *thread = thread_of(env);
    Class *info_class = system_class(thread, INFO_CLASS);
    Handle infos = hold_new_array(thread, info_class, ids ? (size_t)deref(ids)->length : vm.scheduler.threads.count);
    if (!infos) return NULL;
    Request request = {.max_depth = max_depth, .monitors = monitors};
    if (synchronizers) find_held_synchronizers(thread, &request);
    fill_infos(thread, ids, infos, &request);
    return infos;
}

static bool is_deadlocked(const Thread *start, bool monitors_only) {
    const Thread *thread = start;
    for (size_t left = vm.scheduler.threads.count; left; left--) {
        const Object *owner =
            thread->status == STATUS_BLOCKED || (is_parked(thread) && !monitors_only) ? blocker_of(thread).owner : NULL;
        thread = owner ? thread_of_peer(owner) : NULL;
        if (!thread || thread == start) return thread;
    }
    return false;
}

static Handle find_deadlocks(Thread *thread, bool monitors_only) {
    Handle array = hold_new_array(thread, vm.known.Thread, vm.scheduler.threads.count);
    size_t count = 0;
    VEC_FOREACH (other, vm.scheduler.threads)
        if (array && is_deadlocked(*other, monitors_only)) put_element(thread, array, count++, (*other)->peer);
    return count ? hold(thread, array_prefix(thread, array, count)) : NULL;
}

static jobject find_monitor_deadlocks(JNIEnv *env) { return find_deadlocks(thread_of(env), true); }
static jobject find_all_deadlocks(JNIEnv *env) { return find_deadlocks(thread_of(env), false); }

static jlong total_cpu_time(JNIEnv *env) {
    go_home(thread_of(env));
    return clock_nanos(CLOCK_THREAD_CPUTIME_ID);
}

static jlong user_cpu_time(JNIEnv *env) {
    go_home(thread_of(env));
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (jlong)usage.ru_utime.tv_sec * NANOS_PER_SECOND + usage.ru_utime.tv_usec * 1000;
}

static void reset_peak(void) { vm.scheduler.peak_count = vm.scheduler.threads.count; }

const VmNative thread_management_natives[] = {
    {"getThreadInfo1", get_infos},
    {"dumpThreads0", dump_threads},
    {"findMonitorDeadlockedThreads0", find_monitor_deadlocks},
    {"findDeadlockedThreads0", find_all_deadlocks},
    {"getThreadTotalCpuTime0", total_cpu_time},
    {"getThreadUserCpuTime0", user_cpu_time},
    {"resetPeakThreadCount0", reset_peak},
    {0},
};
