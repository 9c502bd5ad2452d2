/* What each instruction does to the types of the locals and the operand stack. */
#pragma once

#include "vm/flow/failure.h"

/* Moves the cursor to the instruction at `offset`, and finds its effect. */
static inline bool flow_fetch(Flow *flow, uint32_t offset) {
    const Instruction *instruction = &flow->instruction;
    if (!decode_instruction(flow->code->code, offset, &flow->instruction)) return flow_fail_encoding(flow, offset);
    OpcodeSlots slots = opcode_slots[instruction->general];
    flow->pops = slots.pops;
    flow->pushes = slots.pushes;
    flow->constant = NULL;
    if (!slots.needs_operand) return true;
    flow->constant = constant_use(flow->types, flow->file, instruction);
    if (!flow->constant)
        return flow_fail_at(flow, offset, VERIFY_constant_kind, "constant %u is of the wrong kind", instruction->index);
    flow->pops = instruction->general == OP_multianewarray ? (uint32_t)instruction->value : flow->constant->effect.pops;
    flow->pushes = flow->constant->effect.pushes;
    return true;
}

/* Checks that the instruction neither underflows nor overflows the operand stack. */
static inline bool flow_check_depth(Flow *flow) {
    if (flow->pops > flow->stack.count) return flow_fail_underflow(flow);
    uint32_t depth = flow->stack.count - flow->pops + flow->pushes;
    uint32_t peak = depth > flow->stack.count ? depth : flow->stack.count;
    flow->deepest = peak > flow->deepest ? peak : flow->deepest;
    return depth <= flow->stack_limit ||
           flow_fail(flow, VERIFY_max_stack, "the stack grows to %u, but max_stack is %u", depth, flow->stack_limit);
}

/* Turns the types before the instruction at the cursor into those after it. It must have passed flow_check_depth, but
 * its operands may be of any type. */
void flow_apply(Flow *flow);

/* The type of an ITEM_Uninitialized or ITEM_UninitializedThis once its <init> has run. */
VType flow_initialized_type(Flow *flow, VType uninitialized);
