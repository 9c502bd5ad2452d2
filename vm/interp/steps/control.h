/* The steps that choose what runs next within a method. */
#pragma once

#include "vm/interp/steps/registers.h"

INLINE Outcome jump_to(Registers *r, const Insn *target) {
    r->pc = target;
    return arrive(r);
}

INLINE Outcome jump(Registers *r) { return jump_to(r, r->pc->target); }

#define RELATED(relations, a, b)                                                                                       \
    ((relations) == LESS                ? (a) < (b)                                                                    \
     : (relations) == EQUAL             ? (a) == (b)                                                                   \
     : (relations) == GREATER           ? (a) > (b)                                                                    \
     : (relations) == (LESS | EQUAL)    ? (a) <= (b)                                                                   \
     : (relations) == (GREATER | EQUAL) ? (a) >= (b)                                                                   \
                                        : (a) != (b))

INLINE bool holds(ValueType type, unsigned relations, Value a, Value b) {
    bool negated = relations & UNORDERED;
    if (negated) relations ^= ANY_RELATION;
    switch (type) {
    case TYPE_I: return RELATED(relations, (int32_t)a.bits, (int32_t)b.bits);
    case TYPE_F: return RELATED(relations, a.f, b.f) != negated;
    case TYPE_D: return RELATED(relations, a.d, b.d) != negated;
    default: return RELATED(relations, (int64_t)a.bits, (int64_t)b.bits);
    }
}

INLINE Outcome branch(Registers *r, unsigned condition, unsigned form) {
    ValueType type = (ValueType)(condition >> 4);
    Value a = first_input(r, type, form), b = input(r, type, source_in(form, 1), &r->pc->dst);
    return holds(type, condition & ANY_RELATION, a, b) ? jump(r) : advance(r, 1);
}

INLINE uint32_t search_case(const SwitchTable *table, int32_t key) {
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (table->keys[middle] == key) return middle;
        if (table->keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return table->count;
}

INLINE Outcome select_case(Registers *r, Opcode opcode, unsigned form) {
    const SwitchTable *table = r->pc->pointer;
    uint32_t key = (uint32_t)first_input(r, TYPE_I, form).bits;
    uint32_t index = opcode == OP_lookupswitch ? search_case(table, (int32_t)key) : key - (uint32_t)table->lowest;
    return jump_to(r, table->targets[index < table->count ? index : table->count]);
}

/* Plain mode counts the operands as the bytecode runs. a is the count that was computed for this instruction, b is what
 * the instruction adds to it, and c is the number of locals up to the last that it touches. */
INLINE Outcome check_limits(Registers *r) {
    Frame *frame = r->frame;
    const Routine *routine = frame->routine;
    bool as_computed = frame->zero == r->pc->a;
    frame->zero += r->pc->b;
    if (UNLIKELY(!as_computed || frame->zero > routine->reached_stack || (uint32_t)r->pc->c > routine->reached_locals))
        return leave_for(r, slow_record_limits);
    return advance(r, 1);
}

INLINE Outcome continuation(Registers *r) { __builtin_trap(); }
