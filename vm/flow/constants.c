#include "vm/flow/constants.h"

ConstantUse *add_constant_use(TypeTable *types, const ClassFile *file, const Instruction *instruction) {
    ConstantUse *use = ARENA_NEW(types->arena, ConstantUse, 1);
    if (!instruction_effect(file, instruction, &use->effect)) return NULL;
    ConstantUse **bucket = &types->uses[instruction->index & types->index_mask];
    use->next = *bucket;
    use->index = instruction->index;
    use->opcode = instruction->general;
    return *bucket = use;
}

const VType *constant_arguments(TypeTable *types, ConstantUse *use) {
    if (use->arguments) return use->arguments;
    uint32_t slots = use->effect.pops - opcode_has_receiver(use->opcode);
    VType *arguments = ARENA_NEW(types->arena, VType, slots);
    const char *cursor = use->effect.member.descriptor + (use->opcode > OP_putfield);
    for (uint32_t slot = 0; slot < slots; use->argument_count++) {
        arguments[slot] = vtype_parse(types, &cursor);
        slot += 1 + vtype_is_wide(arguments[slot]);
    }
    return use->arguments = arguments;
}
