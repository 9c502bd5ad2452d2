/* The ways in which Java code pauses a thread, other than on a monitor. They may collect. */
#pragma once

#include "vm/threads/thread.h"

/* If the thread is interrupted, clears that and throws InterruptedException. Returns whether it did. */
bool throw_if_interrupted(Thread *thread, const char *message);

void thread_sleep(Thread *thread, int64_t millis);
void thread_park(Thread *thread, bool absolute, int64_t time);

/* These act on another thread, and never collect. */
void thread_unpark(Thread *target);
void thread_alert(Thread *target); /* makes it look at its interrupt status, if it sleeps, waits or is parked */
void thread_stop(Thread *target, Object *throwable);
void thread_suspend(Thread *target);
void thread_resume(Thread *target);

/* Stays suspended for as long as the thread has to, and then makes an exception from Thread.stop pending. */
void honour_requests(Thread *thread);

/* What a thread does when its budget runs out: may yield, and honours requests. */
void thread_poll(Thread *thread);
