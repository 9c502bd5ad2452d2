#include "vm/threads/waiting.h"

#include "vm/interp/throw.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/quantum.h"
#include "vm/vm.h"

static bool thread_is_interrupted(const Thread *thread) {
    return thread->peer && FIELD_AT(uint8_t, thread->peer, vm.known.Thread_interrupted);
}

bool throw_if_interrupted(Thread *thread, const char *message) {
    if (!thread_is_interrupted(thread)) return false;
    FIELD_AT(uint8_t, thread->peer, vm.known.Thread_interrupted) = false;
    throw_new(thread, "java/lang/InterruptedException", message ? "%s" : NULL, message);
    return true;
}

void thread_sleep(Thread *thread, int64_t millis) {
    if (millis < 0) {
        throw_new(thread, "java/lang/IllegalArgumentException", "timeout value is negative");
        return;
    }
    int64_t deadline = deadline_after(millis, NANOS_PER_MILLI);
    if (millis == 0) yield_turn(thread);
    while (!throw_if_interrupted(thread, "sleep interrupted")) {
        if (monotonic_nanos() >= deadline) return;
        thread_set_status(thread, STATUS_SLEEPING);
        block_thread(thread, NULL, deadline);
        thread_set_status(thread, STATUS_RUNNABLE);
    }
}

static int64_t park_deadline(bool absolute, int64_t time) {
    if (!absolute) return time ? deadline_after(time, 1) : NO_DEADLINE;
    int64_t now = wall_millis();
    return deadline_after(time > now ? time - now : 0, NANOS_PER_MILLI);
}

void thread_park(Thread *thread, bool absolute, int64_t time) {
    if (!thread->permit && !thread_is_interrupted(thread) && time >= 0) {
        thread_set_status(thread, time ? STATUS_TIMED_PARKED : STATUS_PARKED);
        block_thread(thread, NULL, park_deadline(absolute, time));
        thread_set_status(thread, STATUS_RUNNABLE);
    }
    thread->permit = false;
}

void thread_unpark(Thread *target) {
    target->permit = true;
    if (is_parked(target)) wake_thread(target);
}

void thread_alert(Thread *target) {
    target->permit = true;
    if (target->status != STATUS_RUNNABLE && target->status != STATUS_BLOCKED) wake_thread(target);
}

/* As in HotSpot, an interrupt is what ends a sleep or a wait, and it stays set if there was none. */
void thread_stop(Thread *target, Object *throwable) {
    target->async_exception = throwable;
    end_quantum(target);
    FIELD_AT(uint8_t, target->peer, vm.known.Thread_interrupted) = true;
    thread_alert(target);
}

void thread_suspend(Thread *target) {
    target->suspended = true;
    end_quantum(target);
}

void thread_resume(Thread *target) {
    target->suspended = false;
    if (target->waiting_in == &vm.scheduler.suspended) wake_thread(target);
}

void honour_requests(Thread *thread) {
    await_resumption(thread);
    if (!thread->async_exception) return;
    thread->exception = thread->async_exception;
    thread->async_exception = NULL;
}

void thread_poll(Thread *thread) {
    if (vm.heap.pins)
        thread->budget = 1;
    else if (!renew_budget(thread) || only_spins(thread))
        yield_turn(thread);
    honour_requests(thread);
}
