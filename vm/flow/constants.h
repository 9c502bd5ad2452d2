/* What is known of the constants that instructions name. Each fact is worked out when it is first needed, since naming
 * a class can load it, and then serves every instruction that has the same opcode and constant. */
#pragma once

#include "vm/flow/effect.h"
#include "vm/flow/types.h"

struct ConstantUse {
    ConstantUse *next; /* in its bucket */
    uint16_t index;
    uint8_t opcode;
    enum : uint8_t { PROTECTION_UNKNOWN, FOREIGN_PROTECTED, NOT_FOREIGN_PROTECTED } protection;
    uint32_t argument_count; /* of values, once there are `arguments` */
    VType result;
    const VType *arguments;
    Effect effect;
};

/* The part of constant_use for one that is not yet known. */
ConstantUse *add_constant_use(TypeTable *types, const ClassFile *file, const Instruction *instruction);

/* Returns NULL if the constant is of a kind that the instruction cannot take. */
static inline ConstantUse *constant_use(TypeTable *types, const ClassFile *file, const Instruction *instruction) {
    for (ConstantUse *use = types->uses[instruction->index & types->index_mask]; use; use = use->next)
        if (use->index == instruction->index && use->opcode == instruction->general) return use;
    return add_constant_use(types, file, instruction);
}

/* The type that the Class constant at `index` names. */
static inline VType constant_class(TypeTable *types, const ClassFile *file, uint16_t index) {
    struct KnownClass *known = &types->classes[index & types->index_mask];
    if (known->index != index) *known = (struct KnownClass){index, vtype_of_class(types, pool_text(file, index))};
    return known->type;
}

/* What an instruction pushes whose effect has a `result` that is not void. */
static inline VType constant_result(TypeTable *types, ConstantUse *use) {
    if (!use->result) use->result = vtype_of_descriptor(types, use->effect.result);
    return use->result;
}

/* A type for each slot above the receiver: a call's arguments, or the value for a field. */
const VType *constant_arguments(TypeTable *types, ConstantUse *use);
