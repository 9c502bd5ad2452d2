#include "vm/interp/frame_locks.h"

#include "vm/interp/throw.h"
#include "vm/threads/monitor.h"

void throw_unbalanced_monitor(Thread *thread) { throw_new(thread, "java/lang/IllegalMonitorStateException", NULL); }

/* The index of the frame's latest lock of this sort, or -1. Only JNI's locks can come after the innermost frame's. */
static ptrdiff_t find_lock(const Thread *thread, const Frame *frame, bool for_method) {
    for (size_t i = thread->locks.count; i--;) {
        const HeldLock *lock = &thread->locks.items[i];
        if (lock->frame == frame && lock->for_method == for_method) return (ptrdiff_t)i;
        if (lock->frame && lock->frame != frame) break;
    }
    return -1;
}

static bool frame_holds(const Thread *thread, const Frame *frame, const Object *object) {
    VEC_FOREACH (lock, thread->locks)
        if (lock->frame == frame && lock->object == object) return true;
    return false;
}

/* As in HotSpot, a synchronized method that has exited its own monitor leaves with the next one that it enters. */
void lock_object(Thread *thread, Frame *frame, Object *object) {
    bool stands_in = method_is(frame->routine->method, ACC_SYNCHRONIZED) && find_lock(thread, frame, true) < 0 &&
                     !frame_holds(thread, frame, object);
    monitor_enter(thread, object, frame, stands_in);
}

static bool unlock_method(Thread *thread, const Frame *frame) {
    if (!method_is(frame->routine->method, ACC_SYNCHRONIZED)) return true;
    ptrdiff_t index = find_lock(thread, frame, true);
    if (index >= 0) monitor_release(thread, (size_t)index);
    return index >= 0;
}

void unlock_returning_frame(Thread *thread, Frame *frame) {
    if (!unlock_method(thread, frame) || find_lock(thread, frame, false) >= 0) throw_unbalanced_monitor(thread);
}

void unlock_unwinding_frame(Thread *thread, Frame *frame) {
    bool balanced = unlock_method(thread, frame);
    for (ptrdiff_t index; (index = find_lock(thread, frame, false)) >= 0; balanced = false)
        monitor_release(thread, (size_t)index);
    if (!balanced) throw_unbalanced_monitor(thread);
}
