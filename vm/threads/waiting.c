#include "vm/threads/waiting.h"

#include "vm/interp/throw.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/quantum.h"
#include "vm/vm.h"

#include <time.h>

int64_t deadline_after(int64_t amount, int64_t unit_nanos) {
    int64_t nanos, deadline;
    bool overflows = __builtin_mul_overflow(amount, unit_nanos, &nanos) ||
                     __builtin_add_overflow(monotonic_nanos(), nanos, &deadline);
    return overflows ? INT64_MAX : deadline;
}

static bool thread_is_interrupted(const Thread *thread) {
    return thread->peer && FIELD_AT(uint8_t, thread->peer, vm.known.Thread_interrupted);
}

bool throw_if_interrupted(Thread *thread, const char *message) {
    if (!thread_is_interrupted(thread)) return false;
    FIELD_AT(uint8_t, thread->peer, vm.known.Thread_interrupted) = false;
    throw_new(thread, "java/lang/InterruptedException", message ? "%s" : NULL, message);
    return true;
}

bool deliver_async_exception(Thread *thread) {
    if (!thread->async_exception) return false;
    thread->exception = thread->async_exception;
    thread->async_exception = NULL;
    return true;
}

void thread_sleep(Thread *thread, int64_t millis) {
    if (millis < 0) {
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    int64_t deadline = deadline_after(millis, NANOS_PER_MILLI);
    if (millis == 0) yield_turn(thread);
    while (!deliver_async_exception(thread) && !throw_if_interrupted(thread, "sleep interrupted")) {
        if (monotonic_nanos() >= deadline) return;
        thread_set_status(thread, STATUS_SLEEPING);
        block_thread(thread, NULL, deadline);
        thread_set_status(thread, STATUS_RUNNABLE);
    }
}

static int64_t park_deadline(bool absolute, int64_t time) {
    if (!absolute) return time ? deadline_after(time, 1) : NO_DEADLINE;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t now_millis = (int64_t)now.tv_sec * 1000 + now.tv_nsec / NANOS_PER_MILLI;
    return deadline_after(time > now_millis ? time - now_millis : 0, NANOS_PER_MILLI);
}

void thread_park(Thread *thread, bool absolute, int64_t time) {
    if (!thread->permit && !thread_is_interrupted(thread) && time >= 0) {
        thread_set_status(thread, time ? STATUS_TIMED_PARKED : STATUS_PARKED);
        block_thread(thread, NULL, park_deadline(absolute, time));
        thread_set_status(thread, STATUS_RUNNABLE);
    }
    thread->permit = false;
    deliver_async_exception(thread);
}

void thread_unpark(Thread *target) {
    target->permit = true;
    if (target->status == STATUS_PARKED || target->status == STATUS_TIMED_PARKED) wake_thread(target);
}

void thread_alert(Thread *target) {
    target->permit = true;
    if (target->status != STATUS_RUNNABLE && target->status != STATUS_BLOCKED) wake_thread(target);
}

void thread_poll(Thread *thread) {
    if (vm.heap.pins)
        thread->budget = 1;
    else if (!renew_budget(thread) || only_spins(thread))
        yield_turn(thread);
    while (thread->suspended) block_thread(thread, NULL, NO_DEADLINE);
    deliver_async_exception(thread);
}
