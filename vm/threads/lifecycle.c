#include "vm/threads/lifecycle.h"

#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/code.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/threads/quantum.h"
#include "vm/threads/waiting.h"

#include <stdio.h>
#include <sys/mman.h>

enum {
    HANDLE_CAPACITY = 1 << 20,
    SMALLEST_STACK = 128 * 1024,
    /* C stack that one step of the VM or one native method may use without a check. */
    NATIVE_HEADROOM = (__has_feature(address_sanitizer) ? 320 : 112) * 1024,
};

/* One mapping holds the handles, the idle stack and the Java stack. Pages that are never reached cost nothing. */
static size_t mapping_size(size_t stack_size) {
    return HANDLE_CAPACITY * sizeof(Object *) + IDLE_STACK_SIZE + stack_size + STACK_SLACK;
}

static Thread *thread_create(size_t stack_size, bool daemon) {
    stack_size = align_up(stack_size < SMALLEST_STACK ? SMALLEST_STACK : stack_size, sizeof(Slot));
    void *mapping = mmap(NULL, mapping_size(stack_size), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) return NULL;
    Thread *thread = xcalloc(1, sizeof *thread);
    thread->jni = &jni_functions;
    thread->handles = thread->handle_top = (Object **)mapping;
    thread->handle_end = thread->handles + HANDLE_CAPACITY;
    thread->idle_stack = (char *)thread->handle_end;
    thread->stack_base = thread->idle_stack + IDLE_STACK_SIZE;
    thread->stack_size = stack_size;
    thread->stack_limit = thread->stack_base + stack_size;
    thread->turn = TURN_AWAY;
    thread->host = thread;
    thread->daemon = daemon;
    thread->status = STATUS_RUNNABLE;
    pthread_cond_init(&thread->wakeup, NULL);
    return thread;
}

static void thread_free(Thread *thread) {
    munmap((void *)thread->handles, mapping_size(thread->stack_size));
    pthread_cond_destroy(&thread->wakeup);
    VEC_FREE(thread->locks);
    VEC_FREE(thread->local_frames);
    VEC_FREE(thread->free_locals);
    free(thread);
}

static void adopt_pthread(Thread *thread) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    if (lowest) thread->native_stack_limit = (char *)lowest + (size / 2 < NATIVE_HEADROOM ? size / 2 : NATIVE_HEADROOM);
    set_own_thread(thread);
}

static void enlist(Thread *thread) {
    Scheduler *scheduler = &vm.scheduler;
    VEC_PUSH(scheduler->threads, thread);
    scheduler->started_count++;
    if (scheduler->threads.count > scheduler->peak_count) scheduler->peak_count = scheduler->threads.count;
}

Thread *thread_attach(bool daemon) {
    Thread *thread = thread_create(vm.options.stack_size, daemon);
    if (!thread) return NULL;
    adopt_pthread(thread);
    take_turn(thread);
    enlist(thread);
    return thread;
}

Thread *thread_of_peer(const Object *peer) { return FIELD_AT(Thread *, peer, vm.known.Thread_eetop); }

void thread_set_status(Thread *thread, ThreadStatus status) {
    thread->status = status;
    if (thread->peer) FIELD_AT(int32_t, thread->peer, vm.known.Thread_threadStatus) = (int32_t)status;
}

static void bind_peer(Thread *thread, Object *peer) {
    thread->peer = peer;
    FIELD_AT(Thread *, peer, vm.known.Thread_eetop) = thread;
}

bool thread_create_peer(Thread *thread, const char *name, Handle group) {
    HANDLE_SCOPE(thread);
    Handle text = hold(thread, new_string(thread, name));
    Handle peer = thread->exception ? NULL : hold(thread, instantiate(thread, vm.known.Thread));
    if (!peer) return false;
    if (!group) group = vm.known.main_group;
    /* The constructor copies from the current thread, which is this very object. */
    bind_peer(thread, deref(peer));
    FIELD_AT(int32_t, thread->peer, vm.known.Thread_priority) = NORMAL_PRIORITY;
    call_special(thread, peer, vm.known.Thread, "<init>",
                 name ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"
                      : "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V",
                 group, text);
    FIELD_AT(uint8_t, thread->peer, vm.known.Thread_daemon) = thread->daemon;
    /* System.initPhase1 adds the main thread. */
    if (!thread->exception && vm.modules_ready)
        call_special(thread, group, vm.known.ThreadGroup, "add", "(Ljava/lang/Thread;)V", peer);
    thread_set_status(thread, STATUS_RUNNABLE);
    return !thread->exception;
}

static void *run_thread(void *argument) {
    Thread *thread = argument;
    adopt_pthread(thread);
    await_turn(thread);
    begin_quantum(thread);
    honour_requests(thread);
    if (!thread->exception && !FIELD_AT(uint8_t, thread->peer, vm.known.Thread_stillborn))
        call_virtual(thread, hold(thread, thread->peer), vm.known.Thread, "run", "()V");
    thread_detach(thread);
    return NULL;
}

static bool start_pthread(Thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t id;
    bool started = pthread_attr_setstacksize(&attributes, thread->stack_size + 2 * (size_t)NATIVE_HEADROOM) == 0 &&
                   pthread_create(&id, &attributes, run_thread, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_start(Thread *thread, Handle peer) {
    Object *object = deref(peer);
    int64_t requested = FIELD_AT(int64_t, object, vm.known.Thread_stackSize);
    Thread *started = thread_create(requested > 0 ? (size_t)requested : vm.options.stack_size,
                                    FIELD_AT(uint8_t, object, vm.known.Thread_daemon));
    if (started) started->turn = TURN_BLOCKED;
    if (!started || !start_pthread(started)) {
        if (started) thread_free(started);
        throw_out_of_memory(
            thread, "unable to create native thread: possibly out of memory or process/resource limits reached");
        return;
    }
    bind_peer(started, object);
    thread_set_status(started, STATUS_RUNNABLE);
    enlist(started);
    wake_thread(started);
}

static void report_uncaught(Thread *thread, Handle peer) {
    Handle uncaught = hold(thread, take_exception(thread));
    if (!uncaught) return;
    call_special(thread, peer, vm.known.Thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V", uncaught);
    if (!thread->exception) return;
    SCRATCH_ARENA(scratch);
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_name(&scratch, take_exception(thread)->klass),
            text_in(&scratch, get_ref(thread->peer, vm.known.Thread_name)));
}

static void end_peer(Thread *thread) {
    Handle peer = hold(thread, thread->peer);
    report_uncaught(thread, peer);
    call_special(thread, peer, vm.known.Thread, "exit", "()V");
    take_exception(thread);
    monitor_enter(thread, thread->peer, NULL, false);
    thread_set_status(thread, STATUS_TERMINATED);
    FIELD_AT(Thread *, thread->peer, vm.known.Thread_eetop) = NULL;
    monitor_notify(thread, thread->peer, true);
}

void thread_detach(Thread *thread) {
    if (thread->peer) end_peer(thread);
    while (thread->locks.count) monitor_release(thread, thread->locks.count - 1);
    size_t index = vm.scheduler.threads.count - 1;
    while (vm.scheduler.threads.items[index] != thread) index--;
    vm.scheduler.threads.count--;
    memmove((void *)&vm.scheduler.threads.items[index], (void *)&vm.scheduler.threads.items[index + 1],
            (vm.scheduler.threads.count - index) * sizeof(Thread *));
    if (!thread->daemon) wake_all(&vm.scheduler.awaiting_last_thread);
    leave_turn(thread);
    set_own_thread(NULL);
    thread_free(thread);
}

static bool others_run(const Thread *thread) {
    VEC_FOREACH (other, vm.scheduler.threads)
        if (*other != thread && !(*other)->daemon) return true;
    return false;
}

void thread_await_others(Thread *thread) {
    while (others_run(thread)) block_thread(thread, &vm.scheduler.awaiting_last_thread, NO_DEADLINE);
}
