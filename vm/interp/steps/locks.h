/* The steps that enter and leave monitors. They do what is uncontended and properly nested, and their slow paths do
 * the rest. */
#pragma once

#include "vm/interp/frame_locks.h"
#include "vm/interp/steps/registers.h"
#include "vm/threads/uncontended.h"

INLINE bool is_synchronized(const Registers *r) { return method_is(r->frame->routine->method, ACC_SYNCHRONIZED); }

/* The thread's latest lock if it is this frame's, or NULL. */
INLINE const HeldLock *latest_own_lock(const Registers *r) {
    const Thread *thread = r->thread;
    return thread->locks.count && VEC_LAST(thread->locks).frame == r->frame ? &VEC_LAST(thread->locks) : NULL;
}

INLINE bool latest_lock_is_the_methods(const Registers *r) {
    const HeldLock *latest = latest_own_lock(r);
    return latest && latest->for_method;
}

/* Whether the thread's first `count` locks are surely older than this frame. JNI's have no frame to tell by. */
INLINE bool are_callers_locks(const Registers *r, size_t count) {
    if (!count) return true;
    const Frame *taker = r->thread->locks.items[count - 1].frame;
    return taker && taker != r->frame;
}

INLINE Outcome advance_if(Registers *r, bool done, Handler *slow_path) {
    return LIKELY(done) ? advance(r, 1) : leave_for(r, slow_path);
}

INLINE Outcome lock_method(Registers *r) {
    return advance_if(r, monitor_try_enter(r->thread, (HeldLock){synchronizer(r->frame), r->frame, true}),
                      slow_lock_method);
}

INLINE Outcome unlock_method(Registers *r) {
    size_t count = r->thread->locks.count;
    bool done = is_synchronized(r) ? latest_lock_is_the_methods(r) && are_callers_locks(r, count - 1) &&
                                         monitor_try_release_latest(r->thread)
                                   : are_callers_locks(r, count);
    return advance_if(r, done, slow_unlock_method);
}

INLINE Outcome lock(Registers *r) {
    Object *object = slot_at(r->frame, r->pc->a)->ref;
    bool done = object && (!is_synchronized(r) || latest_lock_is_the_methods(r)) &&
                monitor_try_enter(r->thread, (HeldLock){object, r->frame, false});
    return advance_if(r, done, slow_lock);
}

INLINE Outcome unlock(Registers *r) {
    const HeldLock *latest = latest_own_lock(r);
    bool done = latest && latest->object == slot_at(r->frame, r->pc->a)->ref && monitor_try_release_latest(r->thread);
    return advance_if(r, done, slow_unlock);
}
