#include "vm/flow/transfer.h"

#include "vm/classfile/descriptor.h"

#include <string.h>

static void touch(Flow *flow, uint32_t local) {
    if (!flow->subroutine || flow->touched.slots[local] == flow->subroutine->level) return;
    row_set(&flow->touched, local, flow->subroutine->level);
    flow_note_change(flow, local);
}

static void store(Flow *flow, VType operand) {
    char letter = opcode_table[flow->instruction.general].pops[0];
    VType type = letter != 'A' ? vtype_of_letter(letter) : vtype_is_wide(operand) ? ITEM_Top : operand;
    flow_store(flow, flow->instruction.index, type);
}

static void shuffle(Flow *flow, const VType *operands) {
    VType slots[4];
    memcpy(slots, operands, flow->pops * sizeof *slots);
    for (const char *letter = opcode_table[flow->instruction.opcode].pushes; *letter; letter++)
        row_push(&flow->stack, slots[*letter - 'a']);
}

VType flow_initialized_type(Flow *flow, VType uninitialized) {
    if (uninitialized == ITEM_UninitializedThis) return flow->types->current;
    uint16_t index = read_u2(flow->code->code.data + vtype_payload(uninitialized) + 1);
    /* A stack map can name a `new` further on, whose operand is yet to be checked. */
    return pool_tag(flow->file, index) == CONSTANT_Class ? flow_class_at(flow, index) : ITEM_Top;
}

/* Every copy of the object becomes usable at once (JVMS 4.10.2.4). */
static void initialize(Flow *flow, VType object) {
    VType type = flow_initialized_type(flow, object);
    for (uint32_t i = 0; i < flow->stack.count; i++)
        if (flow->stack.slots[i] == object) row_set(&flow->stack, i, type);
    for (uint32_t i = 0; i < flow->locals.count; i++) {
        if (flow->locals.slots[i] != object) continue;
        flow_set_local(flow, i, type);
        touch(flow, i);
    }
    if (object == ITEM_UninitializedThis) flow->this_uninitialized = false;
    flow->work += flow->stack.count + flow->locals.count;
}

static VType array_of(VType component) {
    return vtype_dimensions(component) < MAX_ARRAY_DIMENSIONS ? component + VTYPE_DIMENSION : component;
}

/* What an instruction with an A for its result pushes. Where that makes no sense it is null, which suits any use. */
static VType reference_result(Flow *flow, const VType *operands) {
    const Instruction *instruction = &flow->instruction;
    if (!flow->types->hierarchy) return ITEM_Null;
    switch (instruction->general) {
    case OP_aload: {
        VType local = flow->locals.slots[instruction->index];
        return vtype_is_reference(local) ? local : ITEM_Null;
    }
    case OP_aaload: return vtype_component_letter(operands[0]) == 'L' ? operands[0] - VTYPE_DIMENSION : ITEM_Null;
    case OP_new: return vtype_make(ITEM_Uninitialized, instruction->offset);
    case OP_newarray: {
        char letter = array_type_letter(instruction->value);
        return letter ? array_of(vtype_make(ITEM_Object, (uint32_t)letter)) : ITEM_Null;
    }
    case OP_anewarray: return array_of(flow_named_class(flow));
    case OP_checkcast:
    case OP_multianewarray: return flow_named_class(flow);
    default: return ITEM_Null;
    }
}

static VType result_type(Flow *flow, const VType *operands) {
    if (flow_has_result(flow)) return constant_result(flow->types, flow->constant);
    char letter = opcode_table[flow->instruction.general].pushes[0];
    if (letter == 'A') return reference_result(flow, operands);
    return letter == 'R' ? vtype_make(ITEM_ReturnAddress, (uint32_t)flow->instruction.target) : vtype_of_letter(letter);
}

void flow_apply(Flow *flow) {
    Opcode opcode = flow->instruction.general;
    const VType *operands = flow_operands(flow);
    flow->stack.count -= flow->pops;
    if (UNLIKELY(flow->subroutine))
        for (uint32_t i = 0; i < opcode_slots[opcode].local_slots; i++) touch(flow, flow->instruction.index + i);
    if (opcode_is_shuffle(opcode)) {
        shuffle(flow, operands);
        return;
    }
    if (opcode_is_store(opcode)) store(flow, operands[0]);
    if (flow_calls_initializer(flow) && vtype_is_uninitialized(operands[0])) initialize(flow, operands[0]);
    if (flow->pushes) flow_push(flow, result_type(flow, operands));
}
