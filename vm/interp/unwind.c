#include "vm/interp/unwind.h"

#include "vm/classes/pool.h"
#include "vm/interp/frame_locks.h"
#include "vm/interp/observer.h"
#include "vm/interp/routine.h"
#include "vm/interp/throw.h"
#include "vm/threads/waiting.h"
#include "vm/vm.h"

/* Returns NULL, with the failure in place of the exception, if the class does not resolve. */
static const Class *catch_type(Thread *thread, Class *klass, uint16_t index) {
    if (klass->resolved && klass->resolved[index]) return klass->resolved[index];
    HANDLE_SCOPE(thread);
    Handle exception = hold(thread, take_exception(thread));
    const Class *type = pool_class(thread, klass, index);
    if (type) thread->exception = deref(exception);
    return type;
}

/* The row of the exception table that applies, or -1. As in HotSpot, a catch type's failure to resolve counts as thrown
 * by the first instruction of its handler. */
static int32_t find_handler(Thread *thread, const Method *method, uint32_t offset) {
    const Code *code = method->info->code;
    for (int32_t row = 0; code && row < code->handler_count; row++) {
        const ExceptionHandler *handler = &code->handlers[row];
        if (offset < handler->start || offset >= handler->end) continue;
        if (!handler->catch_type) return row;
        const Class *type = catch_type(thread, method->owner, handler->catch_type);
        if (type && is_subtype(thread->exception->klass, type)) return row;
        if (type) continue;
        offset = handler->handler;
        row = -1;
    }
    return -1;
}

static void notify(Thread *thread, EventKind kind, int32_t row) {
    if (UNLIKELY(thread->frame->routine->watch))
        vm.observer->notify(thread, (Event){.kind = kind, .at = innermost_activation(thread), .row = (uint32_t)row});
}

static bool catch_in_frame(Thread *thread, Frame *frame) {
    const Routine *routine = frame->routine;
    const Position *position = position_of(frame, thread->pc);
    if (position->in_prologue) return false;
    frame->zero = OPERANDS_DISCARDED;
    int32_t row = find_handler(thread, routine->method, position->offset);
    if (row < 0) {
        if (routine->uses_monitors) unlock_unwinding_frame(thread, frame);
        notify(thread, EVENT_UNWIND, 0);
        return false;
    }
    notify(thread, EVENT_CATCH, row);
    frame_operands(frame)->ref = take_exception(thread);
    frame->zero = routine->plain;
    thread->pc = landing_at(routine, routine->method->info->code->handlers[row].handler);
    return true;
}

bool unwind(Thread *thread) {
    for (Frame *frame = thread->frame; frame->routine->method; frame = thread->frame = frame->caller) {
        if (catch_in_frame(thread, frame)) {
            /* A handler that covers itself makes a loop with no jump in it. */
            if (--thread->budget >= 0) return true;
            thread_poll(thread);
            return !thread->exception || unwind(thread);
        }
        thread->pc = frame->call;
    }
    return false;
}
