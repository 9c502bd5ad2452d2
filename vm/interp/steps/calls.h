/* The steps that enter and leave methods (JVMS 2.6). */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interp/caches.h"
#include "vm/interp/link_call.h"
#include "vm/interp/steps/registers.h"

/* A routine starts with its first argument in the accumulator. */
INLINE Outcome enter(Registers *r, Slot *arguments, Frame header, uint64_t first) {
    Frame *frame = (Frame *)((char *)arguments + header.routine->locals_size);
    if (UNLIKELY((char *)frame > r->thread->stack_limit)) return leave_for(r, slow_stack_overflow);
    *frame = header;
    r->frame = frame;
    r->pc = header.routine->code;
    r->acc = first;
    return arrive(r);
}

/* Returns the first argument. */
INLINE uint64_t copy_arguments(const Registers *r, const CallInsn *site, Slot *window, unsigned count) {
    uint64_t first = count ? 0 : window[0].bits;
#pragma unroll
    for (unsigned i = 0; i < count; i++) {
        uint64_t value = slot_at(r->frame, site->copies[i].from)->bits + (uint64_t)(int64_t)site->copies[i].addend;
        window[i].bits = value;
        if (i == 0) first = value;
    }
    return first;
}

INLINE Outcome call(Registers *r, CallKind kind, unsigned copies) {
    const CallInsn *site = (const CallInsn *)r->pc;
    Slot *window = slot_at(r->frame, site->window);
    uint64_t first = copy_arguments(r, site, window, copies);
    const Object *receiver = as_object(of_bits(first));
    bool has_receiver = kind != CALL_STATIC && kind != CALL_STATIC_LEAF && kind != CALL_DYNAMIC;
    if (has_receiver && UNLIKELY(!receiver)) return leave_for(r, slow_null_pointer);

    Routine *routine = site->routine;
    if (kind == CALL_CACHED || kind == CALL_CACHED_LEAF) {
        if (UNLIKELY(receiver->klass != site->receiver)) return leave_for(r, slow_link_site);
    } else if (kind == CALL_VIRTUAL || kind == CALL_INTERFACE) {
        routine = kind == CALL_VIRTUAL ? receiver->klass->vtable[site->vtable_index]
                                       : itable_entry(receiver->klass, site->selector)->routine;
        if (UNLIKELY(!routine)) return leave_for(r, slow_link_site);
    } else if (kind == CALL_DYNAMIC || kind == CALL_HANDLE) {
        window[routine->method->info->argument_slots - 1].ref = *site->appendix;
        first = window[0].bits;
    }

    if (kind == CALL_STATIC_LEAF || kind == CALL_DIRECT_LEAF || kind == CALL_CACHED_LEAF) {
        LeafResult result = routine->leaf(window, r->thread);
        if (UNLIKELY(!result.done)) return leave_for(r, slow_leaf_declined);
        set_any_result(r, result.bits);
        return advance(r, CALL_LENGTH);
    }
    return enter(r, window, (Frame){r->pc, r->frame, routine, 0}, first);
}

INLINE Outcome skip_call(Registers *r) { return advance(r, CALL_LENGTH); }

INLINE Outcome getter(Registers *r, ValueType type, CallKind kind) {
    const CallInsn *site = (const CallInsn *)r->pc;
    const Object *receiver = slot_at(r->frame, site->copies[0].from)->ref;
    if (UNLIKELY(!receiver)) return leave_for(r, slow_null_pointer);
    if (kind == CALL_CACHED && UNLIKELY(receiver->klass != site->receiver)) return leave_for(r, slow_link_site);
    set_result(r, type, value_at((const char *)receiver + site->field_offset, type));
    return advance(r, CALL_LENGTH);
}

INLINE void pop_frame(Registers *r) {
    r->pc = r->frame->call;
    r->frame = r->frame->caller;
}

INLINE Outcome resume_caller(Registers *r) {
    r->pc += CALL_LENGTH;
    return JUMPED;
}

INLINE Outcome return_void(Registers *r) {
    pop_frame(r);
    return resume_caller(r);
}

INLINE Outcome return_value(Registers *r, ValueType type, unsigned form) {
    Value value = first_input(r, type, form);
    if (type < TYPE_I) value = type == TYPE_Z ? of_bits(value.bits & 1) : value_at(&value.bits, type);
    pop_frame(r);
    set_result(r, type, value);
    return resume_caller(r);
}

/* The first instruction of a routine that has a leaf, for the calls that did not know. */
INLINE Outcome run_leaf(Registers *r) {
    LeafResult result = r->frame->routine->leaf(frame_locals(r->frame), r->thread);
    if (UNLIKELY(!result.done)) return advance(r, 1);
    pop_frame(r);
    set_any_result(r, result.bits);
    return resume_caller(r);
}

/* invokeBasic and linkTo* hand their frame over to the method that a method handle or a MemberName stands for. */
INLINE Outcome retarget(Registers *r, PolymorphicKind kind, unsigned form) {
    Slot *arguments = frame_locals(r->frame);
    Method *target = polymorphic_target(r->frame, kind);
    Routine *routine = target->routine;
    if (kind == POLYMORPHIC_LINK_TO_STATIC) {
        if (UNLIKELY(target->owner->state != CLASS_INITIALIZED)) routine = NULL;
    } else if (UNLIKELY(!arguments[0].ref)) {
        return leave_for(r, slow_null_pointer);
    } else if (kind == POLYMORPHIC_LINK_TO_VIRTUAL || kind == POLYMORPHIC_LINK_TO_INTERFACE) {
        routine = tabled_routine(arguments[0].ref->klass, target);
    }
    if (UNLIKELY(!routine)) return leave_for(r, slow_retarget);
    return enter(r, arguments, (Frame){r->frame->call, r->frame->caller, routine, 0}, arguments[0].bits);
}
