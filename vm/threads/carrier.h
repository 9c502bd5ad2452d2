/* Which pthread runs a thread. Waking another pthread costs microseconds, so a thread that waits without a deadline
 * shelves its C stack, and whoever passes it the turn goes on with it as a guest. Native code may depend on its
 * pthread, so a guest goes home before it runs any. */
#pragma once

#include "vm/threads/thread.h"

enum { IDLE_STACK_SIZE = 64 * 1024 };

/* The Thread that the calling pthread runs, or NULL if it is not attached. */
Thread *current_thread(void);

/* Makes the calling pthread the home of `thread`, or of none. */
void set_own_thread(Thread *thread);

static inline bool is_guest(const Thread *thread) { return thread->host && thread->host != thread; }
static inline bool is_shelved(const Thread *thread) { return !thread->host; }

/* Both shelve the running thread, under the scheduler's mutex, and return when some pthread has resumed it. The first
 * goes on with `next`, which is shelved. The second has the pthread call `await` on its own thread, and then resume
 * that. */
void switch_thread(Thread *thread, Thread *next);
void shelve_thread(Thread *thread, void (*await)(Thread *own));
