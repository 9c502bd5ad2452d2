#include "vm/threads/scheduler.h"

#include "vm/vm.h"

#include <errno.h>
#include <time.h>

enum {
    NANOS_PER_SECOND = 1000000000,
    QUANTUM = 250000, /* about a millisecond */
    SHORTEST_SEEDED_QUANTUM = 16,
    SEEDED_QUANTUM_DOUBLINGS = 13,
    NATIVE_CALL_COST = 16, /* in units of the budget */
    PATIENCE_NANOS = 50000,
    SEEDED_PATIENCE_NANOS = 100000000, /* long enough that a busy machine does not change the order */
};

int64_t monotonic_nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * NANOS_PER_SECOND + now.tv_nsec;
}

void scheduler_create(void) {
    pthread_mutex_init(&vm.scheduler.mutex, NULL);
    vm.scheduler.random = vm.options.seed;
}

static uint32_t next_random(void) {
    vm.scheduler.random++;
    return hash_bytes(&(uint64_t[]){vm.options.seed, vm.scheduler.random}, 2 * sizeof(uint64_t));
}

/* Turns vary, or a loop could end each of them while it holds the same lock. Seeded ones are of every order of
 * magnitude, so that both narrow and wide races get their chance. */
static int32_t next_quantum(void) {
    if (!vm.options.seeded) return (int32_t)(QUANTUM + next_random() % QUANTUM);
    uint32_t scale = (uint32_t)SHORTEST_SEEDED_QUANTUM << next_random() % SEEDED_QUANTUM_DOUBLINGS;
    return (int32_t)(1 + next_random() % scale);
}

/* The functions from here to wait_for_turn need the mutex. */
static void make_ready(Thread *thread) {
    Scheduler *scheduler = &vm.scheduler;
    thread->turn = TURN_WANTED;
    thread->next_ready = NULL;
    *(scheduler->first_ready ? &scheduler->last_ready->next_ready : &scheduler->first_ready) = thread;
    scheduler->last_ready = thread;
    scheduler->ready_count++;
}

static void pass_turn(void) {
    Scheduler *scheduler = &vm.scheduler;
    Thread *previous = NULL, *next = scheduler->first_ready;
    if (vm.options.seeded && scheduler->ready_count > 1)
        for (size_t skipped = next_random() % scheduler->ready_count; skipped; skipped--) {
            previous = next;
            next = next->next_ready;
        }
    scheduler->holder = next;
    if (!next) return;
    *(previous ? &previous->next_ready : &scheduler->first_ready) = next->next_ready;
    if (scheduler->last_ready == next) scheduler->last_ready = previous;
    scheduler->ready_count--;
    next->turn = TURN_HELD;
    pthread_cond_signal(&next->wakeup);
}

/* Returns whether the deadline has passed. */
static bool sleep_until(Thread *thread, int64_t deadline) {
    if (deadline == NO_DEADLINE) return pthread_cond_wait(&thread->wakeup, &vm.scheduler.mutex) != 0;
    struct timespec time = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    return pthread_cond_clockwait(&thread->wakeup, &vm.scheduler.mutex, CLOCK_MONOTONIC, &time) == ETIMEDOUT;
}

/* Takes the turn from a holder whose native call outlasts our patience. */
static void watch_loan(Thread *thread) {
    Scheduler *scheduler = &vm.scheduler;
    uint64_t loan = scheduler->loans;
    scheduler->watched = true;
    bool expired =
        sleep_until(thread, monotonic_nanos() + (vm.options.seeded ? SEEDED_PATIENCE_NANOS : PATIENCE_NANOS));
    scheduler->watched = false;
    if (!expired || loan != scheduler->loans || !scheduler->holder || scheduler->holder->turn != TURN_LENT) return;
    scheduler->holder->turn = TURN_AWAY;
    pass_turn();
}

static void wait_for_turn(Thread *thread, int64_t deadline) {
    Scheduler *scheduler = &vm.scheduler;
    while (scheduler->holder != thread) {
        if (thread->turn == TURN_BLOCKED) {
            if (sleep_until(thread, deadline) && thread->turn == TURN_BLOCKED) make_ready(thread);
        } else if (!scheduler->holder) {
            pass_turn();
        } else if (scheduler->holder->turn == TURN_LENT && !scheduler->watched) {
            watch_loan(thread);
        } else {
            sleep_until(thread, NO_DEADLINE);
        }
    }
}

static void lock(void) { pthread_mutex_lock(&vm.scheduler.mutex); }
static void unlock(void) { pthread_mutex_unlock(&vm.scheduler.mutex); }

void lend_turn(Thread *thread) {
    lock();
    thread->turn = TURN_LENT;
    vm.scheduler.loans++;
    if (vm.scheduler.first_ready && !vm.scheduler.watched) pthread_cond_signal(&vm.scheduler.first_ready->wakeup);
    unlock();
}

void leave_turn(Thread *thread) {
    lock();
    thread->turn = TURN_AWAY;
    pass_turn();
    unlock();
}

void take_turn(Thread *thread) {
    int native_errno = errno; /* a library may look at it after a JNI call */
    lock();
    if (thread->turn == TURN_LENT) {
        thread->turn = TURN_HELD;
    } else {
        make_ready(thread);
        wait_for_turn(thread, NO_DEADLINE);
    }
    unlock();
    /* Native code may loop over JNI calls until another thread has done something. */
    if ((thread->budget -= NATIVE_CALL_COST) <= 0) yield_turn(thread);
    errno = native_errno;
}

void await_turn(Thread *thread) {
    lock();
    wait_for_turn(thread, NO_DEADLINE);
    unlock();
}

void yield_turn(Thread *thread) {
    lock();
    if (vm.scheduler.first_ready) {
        pass_turn();
        make_ready(thread);
        wait_for_turn(thread, NO_DEADLINE);
    }
    unlock();
    thread->budget = next_quantum();
}

static void join_queue(Thread *thread, WaitQueue *queue) {
    thread->waiting_in = queue;
    thread->next_waiting = NULL;
    *(queue->first ? &queue->last->next_waiting : &queue->first) = thread;
    queue->last = thread;
}

static void leave_queue(Thread *thread) {
    WaitQueue *queue = thread->waiting_in;
    if (!queue) return;
    Thread *previous = NULL;
    for (Thread *other = queue->first; other != thread; other = other->next_waiting) previous = other;
    *(previous ? &previous->next_waiting : &queue->first) = thread->next_waiting;
    if (queue->last == thread) queue->last = previous;
    thread->waiting_in = NULL;
}

void block_thread(Thread *thread, WaitQueue *queue, int64_t deadline) {
    if (queue) join_queue(thread, queue);
    lock();
    thread->turn = TURN_BLOCKED;
    pass_turn();
    wait_for_turn(thread, deadline);
    unlock();
    leave_queue(thread);
    thread->budget = next_quantum();
}

void wake_thread(Thread *thread) {
    leave_queue(thread);
    lock();
    if (thread->turn == TURN_BLOCKED) make_ready(thread);
    unlock();
}

void wake_all(WaitQueue *queue) {
    while (queue->first) wake_thread(queue->first);
}

Thread *requeue_first(WaitQueue *from, WaitQueue *to) {
    Thread *thread = from->first;
    if (!thread) return NULL;
    leave_queue(thread);
    join_queue(thread, to);
    return thread;
}
