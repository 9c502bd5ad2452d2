/* Entering and leaving a monitor that no other thread wants. None of this calls out, so the interpreter's steps can
 * hold it inline. */
#pragma once

#include "vm/vm.h"

/* NULL unless the object is locked or waited for. */
static inline Monitor *monitor_of(const Object *object) {
    return object->word & 1 ? vm.monitors.all.items[object->word >> 1] : NULL;
}

static inline bool monitor_is_available(const Monitor *monitor, const Thread *thread) {
    return !monitor->owner || monitor->owner == thread;
}

/* Returns false, having done nothing, if another thread has the monitor or memory has to be allocated. */
static inline bool monitor_try_enter(Thread *thread, HeldLock lock) {
    if (UNLIKELY(thread->locks.count == thread->locks.capacity)) return false;
    Monitor *monitor = monitor_of(lock.object);
    if (LIKELY(!monitor)) {
        monitor = vm.monitors.spare;
        if (UNLIKELY(!monitor)) return false;
        vm.monitors.spare = monitor->next_spare;
        monitor->displaced_word = lock.object->word;
        lock.object->word = monitor->own_word;
    } else if (UNLIKELY(!monitor_is_available(monitor, thread))) {
        return false;
    }
    monitor->owner = thread;
    monitor->count++;
    thread->locks.items[thread->locks.count++] = lock;
    return true;
}

/* Undoes the thread's latest entry. Returns false, having done nothing, if the monitor has to be handed over. */
static inline bool monitor_try_release_latest(Thread *thread) {
    Object *object = VEC_LAST(thread->locks).object;
    Monitor *monitor = vm.monitors.all.items[object->word >> 1];
    if (LIKELY(monitor->count == 1)) {
        if (UNLIKELY(monitor->users)) return false;
        monitor->owner = NULL;
        object->word = monitor->displaced_word;
        monitor->next_spare = vm.monitors.spare;
        vm.monitors.spare = monitor;
    }
    monitor->count--;
    thread->locks.count--;
    return true;
}
