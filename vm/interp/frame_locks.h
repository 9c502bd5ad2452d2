/* Structured locking (JVMS 2.11.10): a method leaves with just the monitors that it came with. All that take a
 * thread may collect. */
#pragma once

#include "vm/interp/code.h"

/* The object that a synchronized method locks. Good only until its code starts. */
static inline Object *synchronizer(Frame *frame) {
    const Method *method = frame->routine->method;
    return method_is(method, ACC_STATIC) ? method->owner->mirror : frame_locals(frame)->ref;
}

/* monitorenter, on an object that is not null. */
void lock_object(Thread *thread, Frame *frame, Object *object);

/* Exits a synchronized method's monitor. Throws if it is not held, or if the frame holds others, which it then keeps.
 */
void unlock_returning_frame(Thread *thread, Frame *frame);

/* Exits all the frame's monitors. If they were not just the method's own, that replaces the pending exception. */
void unlock_unwinding_frame(Thread *thread, Frame *frame);

void throw_unbalanced_monitor(Thread *thread);
