/* How many slots an instruction takes and leaves, and which local it uses. This needs no types. */
#pragma once

#include "vm/classfile/classfile.h"
#include "vm/classfile/opcodes.h"

typedef struct {
    uint32_t pops, pushes;
    const char *result; /* where the constant operand decides what is pushed, its descriptor; otherwise NULL */
    MemberRef member;   /* of a field access or a call */
} Effect;

typedef struct {
    uint8_t pops, pushes; /* the slots that do not depend on the operand */
    uint8_t local_slots;  /* 0, or the size of the local that the instruction reads or writes */
    bool needs_operand;
} OpcodeSlots;

extern const OpcodeSlots opcode_slots[OPCODE_COUNT];

static inline bool opcode_is_load(Opcode general) { return general >= OP_iload && general <= OP_aload; }
static inline bool opcode_is_store(Opcode general) { return general >= OP_istore && general <= OP_astore; }
static inline bool opcode_is_shuffle(Opcode opcode) { return opcode >= OP_pop && opcode <= OP_swap; }
static inline bool opcode_uses_member(Opcode opcode) { return opcode >= OP_getstatic && opcode <= OP_invokedynamic; }

/* Of an array load or store: the descriptor letter of the array's components, with L for all references. */
static inline char opcode_component_letter(Opcode opcode) {
    return "IJFDLBCS"[opcode - (opcode >= OP_iastore ? OP_iastore : OP_iaload)];
}

/* Of an instruction that uses a member: whether an object lies under its arguments. */
static inline bool opcode_has_receiver(Opcode opcode) { return opcode_slots[opcode].pops > 0; }

/* The max_locals that the instruction needs. */
static inline uint32_t instruction_locals(const Instruction *instruction) {
    uint32_t slots = opcode_slots[instruction->general].local_slots;
    return (instruction->index + slots) * (slots > 0);
}

/* The places that an instruction can branch to, numbered from 0. A switch's default comes first. */
static inline uint32_t branch_count(const Instruction *instruction) {
    switch (opcode_table[instruction->general].control) {
    case CONTROL_BRANCH:
    case CONTROL_JUMP:
    case CONTROL_JSR: return 1;
    case CONTROL_SWITCH: return 1 + instruction->case_count;
    default: return 0;
    }
}

static inline int64_t branch_target(const Instruction *instruction, uint32_t index) {
    return index ? switch_target(instruction, index - 1) : instruction->target;
}

static inline bool falls_through(const Instruction *instruction) {
    Control control = opcode_table[instruction->general].control;
    return control == CONTROL_NEXT || control == CONTROL_BRANCH;
}

/* The part of instruction_effect that looks at the operand. */
bool add_operand_effect(const ClassFile *file, const Instruction *instruction, Effect *effect);

/* Returns false if the instruction names a constant of a kind that it cannot take (JVMS 4.9.1). */
static inline bool instruction_effect(const ClassFile *file, const Instruction *instruction, Effect *effect) {
    OpcodeSlots slots = opcode_slots[instruction->general];
    effect->pops = slots.pops;
    effect->pushes = slots.pushes;
    effect->result = NULL;
    return !slots.needs_operand || add_operand_effect(file, instruction, effect);
}
