#include "vm/threads/monitor.h"

#include "vm/interp/throw.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/uncontended.h"
#include "vm/threads/waiting.h"

int32_t identity_hash(Object *object) {
    Monitor *monitor = monitor_of(object);
    uint32_t *word = monitor ? &monitor->displaced_word : &object->word;
    while (!*word) {
        vm.monitors.hash_state++;
        *word = hash_bytes(&vm.monitors.hash_state, sizeof vm.monitors.hash_state) & ~1U;
    }
    return (int32_t)(*word >> 1);
}

/* For a monitor that has users. */
static void disown(Monitor *monitor) {
    monitor->owner = monitor->heir;
    Thread *next = monitor->heir ? monitor->heir : monitor->entering.first;
    monitor->heir = NULL;
    if (next) wake_thread(next);
}

/* The caller counts among the users, which keeps the monitor attached. */
static void await_unowned(Thread *thread, Monitor *monitor) {
    ThreadStatus status = thread->status == STATUS_TERMINATED ? STATUS_TERMINATED : STATUS_RUNNABLE;
    for (bool was_woken = false; thread->suspended || !monitor_is_available(monitor, thread); was_woken = true) {
        thread_set_status(thread, STATUS_BLOCKED);
        if (thread->suspended) {
            /* It may have been woken in place of a thread that can go on. */
            if (monitor_is_available(monitor, thread)) disown(monitor);
            await_resumption(thread);
        } else {
            if (was_woken && !monitor->heir) monitor->heir = thread;
            block_thread(thread, &monitor->entering, NO_DEADLINE);
        }
    }
    thread_set_status(thread, status);
    monitor->users--;
}

/* Allocates what monitor_try_enter needs, so that only another owner can make it fail. */
static bool enter_if_available(Thread *thread, HeldLock lock) {
    VEC_RESERVE(thread->locks, thread->locks.count + 1);
    if (!vm.monitors.spare) {
        vm.monitors.spare = xcalloc(1, sizeof(Monitor));
        vm.monitors.spare->own_word = (uint32_t)vm.monitors.all.count << 1 | 1;
        VEC_PUSH(vm.monitors.all, vm.monitors.spare);
    }
    return monitor_try_enter(thread, lock);
}

void monitor_enter(Thread *thread, Object *object, Frame *frame, bool for_method) {
    if (enter_if_available(thread, (HeldLock){object, frame, for_method})) return;
    HANDLE_SCOPE(thread);
    Handle handle = hold(thread, object);
    Monitor *monitor = monitor_of(object);
    monitor->users++;
    await_unowned(thread, monitor);
    enter_if_available(thread, (HeldLock){deref(handle), frame, for_method});
}

void monitor_release(Thread *thread, size_t index) {
    HeldLock lock = thread->locks.items[index];
    for (size_t i = index + 1; i < thread->locks.count; i++) thread->locks.items[i - 1] = thread->locks.items[i];
    VEC_LAST(thread->locks) = lock;
    if (monitor_try_release_latest(thread)) return;
    Monitor *monitor = monitor_of(lock.object);
    thread->locks.count--;
    monitor->count = 0;
    disown(monitor);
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
