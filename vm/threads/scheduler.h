/* The turn: the right to run Java code and to touch the VM's state. It passes when its holder's budget runs out or it
 * blocks, in an order that depends only on the seed. Whoever gives it up "may collect". */
#pragma once

#include "vm/threads/clock.h"
#include "vm/threads/thread.h"

#include <stdatomic.h>

typedef struct {
    pthread_mutex_t mutex; /* guards `holder`, the ready queue and each thread's `turn` */
    Thread *holder;
    Thread *_Atomic first_ready, *last_ready;
    size_t ready_count;
    _Atomic uint64_t loan; /* counts up when the turn is lent and when that ends, and so is odd during a loan */
    atomic_bool watched;   /* a ready thread is timing the current loan */
    int64_t patience;      /* the nanoseconds that a loan may last while others wait */
    uint64_t random;
    VEC(Thread *) threads; /* every started thread that has not ended */
    size_t started_count, peak_count;
    WaitQueue awaiting_last_thread, awaiting_references, suspended;
} Scheduler;

enum { NO_DEADLINE = -1 };

void scheduler_create(void);

/* Called around native code, which may block for ever. A thread that lends the turn keeps its place unless the call
 * drags on, so that quick calls do not disturb the order. One that leaves it lets the next thread run at once. */
void lend_turn(Thread *thread);
void leave_turn(Thread *thread);
void take_turn(Thread *thread);

/* Keeps the turn, and goes on in the thread's own pthread; see carrier.h. */
void go_home(Thread *thread);

/* How a new thread, which counts as blocked until its starter wakes it, gets its first turn. */
void await_turn(Thread *thread);

/* Lets another ready thread run, and refills the budget. */
void yield_turn(Thread *thread);

/* Blocks until woken or past the deadline, so check the condition in a loop. `queue` may be NULL. */
void block_thread(Thread *thread, WaitQueue *queue, int64_t deadline);

/* Blocks for as long as Thread.suspend is in force on the thread. */
void await_resumption(Thread *thread);

/* Makes a blocked thread ready and takes it out of its queue. Does nothing to any other thread. */
void wake_thread(Thread *thread);
void wake_all(WaitQueue *queue);

/* Moves the oldest thread of `from`, still blocked, to `to`. Returns it, or NULL if there is none. */
Thread *requeue_first(WaitQueue *from, WaitQueue *to);
