#include "vm/threads/scheduler.h"

#include "vm/threads/carrier.h"
#include "vm/threads/quantum.h"
#include "vm/vm.h"

#include <errno.h>

enum {
    NATIVE_CALL_COST = 16, /* in units of the budget */
    PATIENCE_NANOS = 50000,
    SEEDED_PATIENCE_NANOS = 500000000, /* long enough that a busy machine does not change the order */
};

void scheduler_create(void) {
    pthread_mutex_init(&vm.scheduler.mutex, NULL);
    vm.scheduler.random = vm.options.seed;
    vm.scheduler.patience = vm.options.seeded ? SEEDED_PATIENCE_NANOS : PATIENCE_NANOS;
}

/* The functions from here to step_aside need the mutex. */
static void make_ready(Thread *thread) {
    Scheduler *scheduler = &vm.scheduler;
    thread->turn = TURN_WANTED;
    thread->next_ready = NULL;
    if (scheduler->first_ready)
        scheduler->last_ready->next_ready = thread;
    else
        scheduler->first_ready = thread;
    scheduler->last_ready = thread;
    scheduler->ready_count++;
}

/* Returns the new holder, or NULL if no thread is ready. */
static Thread *choose_holder(void) {
    Scheduler *scheduler = &vm.scheduler;
    Thread *previous = NULL, *next = scheduler->first_ready;
    if (vm.options.seeded && scheduler->ready_count > 1)
        for (size_t skipped = next_random() % scheduler->ready_count; skipped; skipped--) {
            previous = next;
            next = next->next_ready;
        }
    scheduler->holder = next;
    if (!next) return NULL;
    if (previous)
        previous->next_ready = next->next_ready;
    else
        scheduler->first_ready = next->next_ready;
    if (scheduler->last_ready == next) scheduler->last_ready = previous;
    scheduler->ready_count--;
    next->turn = TURN_HELD;
    return next;
}

static void alert(Thread *thread) {
    if (thread) pthread_cond_signal(&thread->wakeup);
}

static void pass_turn(void) { alert(choose_holder()); }

/* Returns whether the deadline has passed. */
static bool sleep_until(Thread *thread, int64_t deadline) {
    if (deadline == NO_DEADLINE) return pthread_cond_wait(&thread->wakeup, &vm.scheduler.mutex) != 0;
    struct timespec time = {deadline / NANOS_PER_SECOND, deadline % NANOS_PER_SECOND};
    return pthread_cond_clockwait(&thread->wakeup, &vm.scheduler.mutex, CLOCK_MONOTONIC, &time) == ETIMEDOUT;
}

static bool is_open(uint64_t loan) { return loan & 1; }

/* Of the lender and a waiting thread, only one succeeds. */
static bool close_loan(uint64_t loan) {
    return is_open(loan) && atomic_compare_exchange_strong(&vm.scheduler.loan, &loan, loan + 1);
}

/* A program that keeps blocking in native code cannot be replayed, and should not be slowed down for it. */
static void take_over(uint64_t loan) {
    if (!close_loan(loan)) return;
    if (vm.scheduler.patience > PATIENCE_NANOS) vm.scheduler.patience /= 2;
    vm.scheduler.holder->turn = TURN_AWAY;
    pass_turn();
}

/* Takes the turn from a holder whose native call outlasts our patience. */
static void watch_loan(Thread *thread, uint64_t loan) {
    vm.scheduler.watched = true;
    bool expired = sleep_until(thread, monotonic_nanos() + vm.scheduler.patience);
    vm.scheduler.watched = false;
    if (expired) take_over(loan);
}

/* Threads that talk through pipes or sockets would pay for patience with each message, so a thread that comes back from
 * native code has none. */
static void wait_for_turn(Thread *thread, int64_t deadline, bool from_native) {
    Scheduler *scheduler = &vm.scheduler;
    while (scheduler->holder != thread || is_guest(thread)) {
        uint64_t loan = scheduler->loan;
        if (thread->turn == TURN_BLOCKED) {
            if (sleep_until(thread, deadline) && thread->turn == TURN_BLOCKED) make_ready(thread);
        } else if (!scheduler->holder) {
            pass_turn();
        } else if (is_open(loan) && from_native && scheduler->patience <= PATIENCE_NANOS) {
            take_over(loan);
        } else if (is_open(loan) && !scheduler->watched) {
            watch_loan(thread, loan);
        } else {
            sleep_until(thread, NO_DEADLINE);
        }
    }
}

/* ASan keeps track of one stack for each pthread, and an observer may keep its state by pthread. */
static bool can_shelve(void) { return !__has_feature(address_sanitizer) && !vm.observer; }

static void wait_patiently(Thread *thread) { wait_for_turn(thread, NO_DEADLINE, false); }

/* Waits for the turn after choose_holder. A pthread that watches a loan has to wake before its thread runs again. */
static void step_aside(Thread *thread, Thread *next) {
    if (can_shelve() && next && is_shelved(next) && !vm.scheduler.watched) {
        switch_thread(thread, next);
        return;
    }
    alert(next);
    if (can_shelve())
        shelve_thread(thread, wait_patiently);
    else
        wait_patiently(thread);
}

static void lock(void) { pthread_mutex_lock(&vm.scheduler.mutex); }
static void unlock(void) { pthread_mutex_unlock(&vm.scheduler.mutex); }

void go_home(Thread *thread) {
    if (LIKELY(!is_guest(thread))) return;
    lock();
    alert(thread);
    shelve_thread(thread, wait_patiently);
    unlock();
}

/* A waiting thread joins the queue and then reads `loan`, so one of the two sees the other. */
void lend_turn(Thread *thread) {
    Scheduler *scheduler = &vm.scheduler;
    go_home(thread);
    thread->loan = ++scheduler->loan;
    if (LIKELY(!scheduler->first_ready) || scheduler->watched) return;
    lock();
    alert(scheduler->first_ready);
    unlock();
}

void leave_turn(Thread *thread) {
    go_home(thread);
    lock();
    thread->turn = TURN_AWAY;
    pass_turn();
    unlock();
}

void take_turn(Thread *thread) {
    bool is_kept = close_loan(thread->loan);
    if (LIKELY(is_kept && (thread->budget -= NATIVE_CALL_COST) > 0)) return;
    int native_errno = errno; /* a library may look at it after a JNI call */
    if (!is_kept) {
        lock();
        make_ready(thread);
        wait_for_turn(thread, NO_DEADLINE, true);
        unlock();
    } else if (!renew_budget(thread)) {
        /* Native code may loop over JNI calls until another thread has done something. */
        yield_turn(thread);
    }
    await_resumption(thread);
    go_home(thread);
    errno = native_errno;
}

void await_turn(Thread *thread) {
    lock();
    wait_patiently(thread);
    unlock();
}

void yield_turn(Thread *thread) {
    lock();
    if (vm.scheduler.first_ready) {
        Thread *next = choose_holder();
        make_ready(thread);
        step_aside(thread, next);
    }
    unlock();
    begin_quantum(thread);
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
    if (deadline != NO_DEADLINE) go_home(thread);
    lock();
    thread->turn = TURN_BLOCKED;
    if (deadline == NO_DEADLINE) {
        step_aside(thread, choose_holder());
    } else {
        pass_turn();
        wait_for_turn(thread, deadline, false);
    }
    unlock();
    leave_queue(thread);
    begin_quantum(thread);
}

void await_resumption(Thread *thread) {
    while (thread->suspended) block_thread(thread, &vm.scheduler.suspended, NO_DEADLINE);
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
