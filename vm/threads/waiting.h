/* The ways in which Java code pauses a thread, other than on a monitor. All may collect. */
#pragma once

#include "vm/threads/thread.h"

enum { NANOS_PER_MILLI = 1000000 };

/* The deadline that lies `amount` units of `unit_nanos` ahead, saturating. */
int64_t deadline_after(int64_t amount, int64_t unit_nanos);

/* If the thread is interrupted, clears that and throws InterruptedException. Returns whether it did. */
bool throw_if_interrupted(Thread *thread, const char *message);

/* Makes an exception from Thread.stop pending, and returns whether there was one. */
bool deliver_async_exception(Thread *thread);

void thread_sleep(Thread *thread, int64_t millis);
void thread_park(Thread *thread, bool absolute, int64_t time);
void thread_unpark(Thread *target);

/* Makes a sleeping, waiting or parked thread look at its interrupt status. Never collects. */
void thread_alert(Thread *target);

/* What a thread does when its budget runs out: may yield, and honours Thread.suspend and Thread.stop. */
void thread_poll(Thread *thread);
