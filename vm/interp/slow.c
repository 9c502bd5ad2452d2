#include "vm/interp/slow.h"

#include "vm/classes/defaults.h"
#include "vm/classes/names.h"
#include "vm/classes/pool.h"
#include "vm/heap/allocate.h"
#include "vm/interp/frame_locks.h"
#include "vm/interp/limits.h"
#include "vm/interp/link_call.h"
#include "vm/interp/link_site.h"
#include "vm/interp/observer.h"
#include "vm/interp/routine.h"
#include "vm/interp/throw.h"
#include "vm/interp/unwind.h"
#include "vm/jni/native.h"
#include "vm/threads/monitor.h"
#include "vm/threads/waiting.h"

/* A collection may have moved what the registers referred to, so they are loaded anew. */
#define RESUME(handler)                                                                                                \
    acc = slot_at(frame, position_of(frame, pc)->cached)->bits;                                                        \
    held = slot_at(frame, position_of(frame, pc)->held)->bits;                                                         \
    budget = thread->budget;                                                                                           \
    __attribute__((musttail)) return (handler)(HANDLER_ARGUMENTS)

static HANDLER_ABI void raise_exception(HANDLER_PARAMETERS) {
    if (!unwind(thread)) return;
    frame = thread->frame;
    pc = thread->pc;
    RESUME(pc->handler);
}

#define SAVE_REGISTERS() (thread->pc = pc, thread->frame = frame, thread->budget = (int32_t)budget)
#define RAISE_IF_THROWN()                                                                                              \
    if (UNLIKELY(thread->exception)) __attribute__                                                                     \
    ((musttail)) return raise_exception(HANDLER_ARGUMENTS)

/* Defines a slow path by a function that returns where to go on in thread->frame, unless it throws. */
#define SLOW_PATH(name)                                                                                                \
    static inline const Insn *do_##name(Thread *thread, Frame *frame, const Insn *pc, Slot detail);                    \
    HANDLER_ABI void slow_##name(HANDLER_PARAMETERS) {                                                                 \
        SAVE_REGISTERS();                                                                                              \
        pc = do_##name(thread, frame, pc, (Slot){.bits = acc});                                                        \
        RAISE_IF_THROWN();                                                                                             \
        frame = thread->frame;                                                                                         \
        RESUME(pc->handler);                                                                                           \
    }                                                                                                                  \
    static inline const Insn *do_##name(Thread *thread, Frame *frame, const Insn *pc, Slot detail)

static Slot first_input(const Frame *frame, const Insn *pc) { return *slot_at(frame, pc->a); }

static const Insn *give(const Thread *thread, Frame *frame, const Insn *pc, Slot result) {
    if (!thread->exception) *slot_at(frame, pc->dst) = result;
    return pc + 1;
}

HANDLER_ABI void slow_link_site(HANDLER_PARAMETERS) {
    SAVE_REGISTERS();
    Step step = link_site(thread, frame, (Insn *)pc);
    RAISE_IF_THROWN();
    RESUME(step_handlers[step]);
}

SLOW_PATH(poll) {
    thread_poll(thread);
    return pc;
}

SLOW_PATH(null_pointer) {
    throw_null_pointer(thread);
    return NULL;
}

SLOW_PATH(zero_divisor) {
    throw_new(thread, "java/lang/ArithmeticException", "/ by zero");
    return NULL;
}

SLOW_PATH(stack_overflow) {
    throw_stack_overflow(thread);
    return NULL;
}

SLOW_PATH(bad_index) {
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", "Index %d out of bounds for length %d", detail.i,
              first_input(frame, pc).ref->length);
    return NULL;
}

SLOW_PATH(throw_object) {
    thread->exception = first_input(frame, pc).ref;
    if (!thread->exception) throw_null_pointer(thread);
    return NULL;
}

SLOW_PATH(fail_again) {
    throw_again(thread, ((const CallInsn *)pc)->appendix, false);
    return NULL;
}

SLOW_PATH(refuse_call) {
    SCRATCH_ARENA(scratch);
    const Method *method = frame->routine->method;
    if (is_stand_in(method))
        throw_from_stand_in(thread, method);
    else
        throw_new(thread, method_is(method, ACC_ABSTRACT) ? "java/lang/AbstractMethodError" : "java/lang/VerifyError",
                  "%s", method_name(&scratch, method));
    return NULL;
}

SLOW_PATH(remember) {
    remember_slot((Object **)detail.ref);
    return pc + 1;
}

/* A check that succeeds is remembered, so the instruction can run again. */
SLOW_PATH(check_store) {
    const Class *klass = detail.ref->klass;
    if (is_subtype(klass, first_input(frame, pc).ref->klass->component)) return pc;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/ArrayStoreException", "%s", class_name(&scratch, klass));
    return NULL;
}

SLOW_PATH(checkcast) {
    const Class *klass = detail.ref->klass, *target = pc->pointer;
    if (is_subtype_slowly(klass, target)) return give(thread, frame, pc, detail);
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/ClassCastException", "class %s cannot be cast to class %s (%s)",
              class_name(&scratch, klass), class_name(&scratch, target), class_locations(&scratch, klass, target));
    return NULL;
}

SLOW_PATH(instanceof) {
    return give(thread, frame, pc, (Slot){.j = is_subtype_slowly(detail.ref->klass, pc->pointer)});
}

SLOW_PATH(new_instance) { return give(thread, frame, pc, (Slot){.ref = new_object(thread, pc->pointer)}); }

SLOW_PATH(new_vector) {
    return give(thread, frame, pc, (Slot){.ref = new_array(thread, pc->pointer, first_input(frame, pc).i)});
}

/* The lengths lie side by side from the first input on. */
SLOW_PATH(multi_array) {
    const uint8_t *bytecode = frame->routine->method->info->code->code.data + position_of(frame, pc)->offset;
    int dimensions = bytecode[3];
    int32_t lengths[UINT8_MAX];
    for (int i = 0; i < dimensions; i++) lengths[i] = slot_at(frame, pc->a)[i].i;
    return give(thread, frame, pc, (Slot){.ref = new_multi_array(thread, pc->pointer, dimensions, lengths)});
}

SLOW_PATH(finish_construction) {
    Object *object = frame_locals(frame)->ref;
    HANDLE_SCOPE(thread);
    if (object->klass->has_finalizer) register_finalizer(thread, hold(thread, object));
    return pc + 1;
}

SLOW_PATH(ret) { return landing_at(frame->routine, (uint32_t)first_input(frame, pc).i); }

SLOW_PATH(forward) {
    frame->routine = routine_of(frame->routine->method);
    return frame->routine->code;
}

SLOW_PATH(native) { return give(thread, frame, pc, call_native(thread, frame->routine->method, frame_locals(frame))); }

static const Insn *enter_routine(Thread *thread, Slot *arguments, Frame header) {
    Frame *frame = (Frame *)((char *)arguments + header.routine->locals_size);
    if ((char *)frame > thread->stack_limit) {
        throw_stack_overflow(thread);
        return NULL;
    }
    *frame = header;
    thread->frame = frame;
    return header.routine->code;
}

/* The arguments are in place, and the routine's own try at the leaf is skipped. */
SLOW_PATH(leaf_declined) {
    const CallInsn *site = (const CallInsn *)pc;
    const Insn *start = enter_routine(thread, slot_at(frame, site->window), (Frame){pc, frame, site->routine, 0});
    return start ? start + 1 : NULL;
}

SLOW_PATH(retarget) {
    Routine *routine = link_polymorphic_target(thread, frame);
    return routine ? enter_routine(thread, frame_locals(frame), (Frame){frame->call, frame->caller, routine, 0}) : NULL;
}

SLOW_PATH(lock_method) {
    monitor_enter(thread, synchronizer(frame), frame, true);
    return pc + 1;
}

SLOW_PATH(unlock_method) {
    unlock_returning_frame(thread, frame);
    return pc + 1;
}

SLOW_PATH(lock) {
    Object *object = first_input(frame, pc).ref;
    if (object)
        lock_object(thread, frame, object);
    else
        throw_null_pointer(thread);
    return pc + 1;
}

SLOW_PATH(unlock) {
    Object *object = first_input(frame, pc).ref;
    if (!object)
        throw_null_pointer(thread);
    else if (!monitor_exit(thread, object, frame))
        throw_unbalanced_monitor(thread);
    return pc + 1;
}

SLOW_PATH(record_limits) {
    record_limits(frame, pc);
    return pc + 1;
}

SLOW_PATH(observe) {
    vm.observer->notify(thread, (Event){.kind = (EventKind)pc->a, .at = innermost_activation(thread)});
    return pc + 1;
}
