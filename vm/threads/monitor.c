#include "vm/threads/monitor.h"

#include "vm/interp/throw.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/waiting.h"
#include "vm/vm.h"

Monitor *monitor_of(const Object *object) { return object->word & 1 ? vm.monitors.all.items[object->word >> 1] : NULL; }

int32_t identity_hash(Object *object) {
    Monitor *monitor = monitor_of(object);
    uint32_t *word = monitor ? &monitor->displaced_word : &object->word;
    while (!*word) {
        vm.monitors.hash_state++;
        *word = hash_bytes(&vm.monitors.hash_state, sizeof vm.monitors.hash_state) & ~1U;
    }
    return (int32_t)(*word >> 1);
}

static Monitor *attach_monitor(Object *object) {
    Monitor *monitor;
    if (LIKELY(vm.monitors.free.count)) {
        monitor = VEC_POP(vm.monitors.free);
    } else {
        monitor = xcalloc(1, sizeof *monitor);
        monitor->own_word = (uint32_t)vm.monitors.all.count << 1 | 1;
        VEC_PUSH(vm.monitors.all, monitor);
    }
    monitor->displaced_word = object->word;
    object->word = monitor->own_word;
    return monitor;
}

static bool is_available(const Monitor *monitor, const Thread *thread) {
    return !monitor->owner || monitor->owner == thread;
}

/* Enters without blocking or collecting, and returns whether it could. */
static bool monitor_try_enter(Thread *thread, Object *object, Frame *frame, bool for_method) {
    Monitor *monitor = monitor_of(object);
    if (LIKELY(!monitor))
        monitor = attach_monitor(object);
    else if (!is_available(monitor, thread))
        return false;
    monitor->owner = thread;
    monitor->count++;
    VEC_PUSH(thread->locks, (HeldLock){object, frame, for_method});
    return true;
}

static void disown(Monitor *monitor) {
    monitor->owner = monitor->heir;
    if (LIKELY(!monitor->users)) return;
    Thread *next = monitor->heir ? monitor->heir : monitor->entering.first;
    monitor->heir = NULL;
    if (next) wake_thread(next);
}

/* The caller counts among the users, which keeps the monitor attached. */
static void await_unowned(Thread *thread, Monitor *monitor) {
    ThreadStatus status = thread->status == STATUS_TERMINATED ? STATUS_TERMINATED : STATUS_RUNNABLE;
    for (bool was_woken = false; thread->suspended || !is_available(monitor, thread); was_woken = true) {
        thread_set_status(thread, STATUS_BLOCKED);
        if (thread->suspended) {
            /* It may have been woken in place of a thread that can go on. */
            if (is_available(monitor, thread)) disown(monitor);
            await_resumption(thread);
        } else {
            if (was_woken && !monitor->heir) monitor->heir = thread;
            block_thread(thread, &monitor->entering, NO_DEADLINE);
        }
    }
    thread_set_status(thread, status);
    monitor->users--;
}

void monitor_enter(Thread *thread, Object *object, Frame *frame, bool for_method) {
    if (monitor_try_enter(thread, object, frame, for_method)) return;
    HANDLE_SCOPE(thread);
    Handle handle = hold(thread, object);
    Monitor *monitor = monitor_of(object);
    monitor->users++;
    await_unowned(thread, monitor);
    monitor_try_enter(thread, deref(handle), frame, for_method);
}

void monitor_release(Thread *thread, size_t index) {
    Object *object = thread->locks.items[index].object;
    for (size_t i = index + 1; UNLIKELY(i < thread->locks.count); i++)
        thread->locks.items[i - 1] = thread->locks.items[i];
    thread->locks.count--;
    Monitor *monitor = monitor_of(object);
    if (--monitor->count) return;
    disown(monitor);
    if (UNLIKELY(monitor->users)) return;
    object->word = monitor->displaced_word;
    VEC_PUSH(vm.monitors.free, monitor);
}

bool monitor_exit(Thread *thread, Object *object, const Frame *frame) {
    for (size_t i = thread->locks.count; i--;) {
        const HeldLock *lock = &thread->locks.items[i];
        if (lock->object != object || lock->frame != frame) continue;
        monitor_release(thread, i);
        return true;
    }
    return false;
}

bool monitor_is_held(const Thread *thread, const Object *object) {
    const Monitor *monitor = monitor_of(object);
    return monitor && monitor->owner == thread;
}

static Monitor *owned_monitor(Thread *thread, const Object *object) {
    if (monitor_is_held(thread, object)) return monitor_of(object);
    throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return NULL;
}

void monitor_wait(Thread *thread, Handle object, int64_t millis) {
    if (millis < 0) {
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    Monitor *monitor = owned_monitor(thread, deref(object));
    if (!monitor || throw_if_interrupted(thread, NULL)) return;
    uint32_t count = monitor->count;
    monitor->count = 0;
    monitor->users++;
    disown(monitor);
    thread->notified = false;
    thread_set_status(thread, millis ? STATUS_TIMED_WAITING : STATUS_WAITING);
    block_thread(thread, &monitor->waiting, millis ? deadline_after(millis, NANOS_PER_MILLI) : NO_DEADLINE);
    await_unowned(thread, monitor);
    monitor->owner = thread;
    monitor->count = count;
    /* If it was both notified and interrupted it returns normally, or the notification would be lost (JLS 17.2.4). */
    if (!thread->notified) throw_if_interrupted(thread, NULL);
}

void monitor_notify(Thread *thread, Object *object, bool all) {
    Monitor *monitor = owned_monitor(thread, object);
    if (!monitor) return;
    for (Thread *waiter; (waiter = requeue_first(&monitor->waiting, &monitor->entering));) {
        waiter->notified = true;
        thread_set_status(waiter, STATUS_BLOCKED);
        if (!all) break;
    }
}
