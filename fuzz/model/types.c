#include "fuzz/model/types.h"

#include "fuzz/model/code_writer.h"
#include "vm/classfile/descriptor.h"
#include "vm/flow/effect.h"

static InsnTypes types_at(const MethodFrames *frames, uint32_t offset, uint16_t local) {
    TypeFrame frame;
    if (!frames_operands_at(frames, offset, local, &frame)) return (InsnTypes){.offset = offset};
    return (InsnTypes){true, offset, frame.stack_count, frame.stack,
                       frame.local_count ? *frame.locals : (FrameItem){0}};
}

bool code_types(Arena *arena, CaseHierarchy *hierarchy, const ClassModel *klass, const MemberModel *method,
                CodeTypes *types) {
    ModelError unwanted;
    ClassWriter writer = {.scratch = arena, .hierarchy = hierarchy, .klass = klass, .error = &unwanted};
    CodeLayout layout;
    MethodFrames frames;
    const InsnList *insns = &method->code->insns;
    bool typed = infer_code(&writer, method, method->code, &layout, &frames);
    if (typed) {
        InsnTypes *before = ARENA_NEW(arena, InsnTypes, insns->count + 1);
        for (size_t i = 0; i < insns->count; i++)
            if (insn_is_real(&insns->items[i]))
                before[i] = types_at(&frames, layout.insn_offsets[i], insns->items[i].local);
        before[insns->count].offset = (uint32_t)layout.code.length;
        for (size_t i = insns->count; i-- > 0;)
            if (insns->items[i].opcode == PSEUDO_LABEL) before[i] = before[i + 1];
        *types = (CodeTypes){before, frames.max_stack, frames.max_locals};
    }
    pool_free(&writer.pool);
    return typed;
}

char item_letter(const FrameItem *item) {
    static const char letters[ITEM_ReturnAddress + 1] = {[ITEM_Integer] = 'I', [ITEM_Float] = 'F', [ITEM_Double] = 'D',
                                                         [ITEM_Long] = 'J',    [ITEM_Null] = 'L',  [ITEM_Object] = 'L'};
    return letters[item->tag];
}

uint32_t value_start(const InsnTypes *types, uint32_t depth) {
    return depth - (depth >= 2 && type_slots(item_letter(&types->stack[depth - 2])) == 2 ? 2 : 1);
}

uint32_t insn_pops(const Insn *insn) {
    if (!insn_is_real(insn)) return 0;
    uint32_t fixed = opcode_slots[insn->opcode].pops;
    if (insn->opcode == OP_multianewarray) return (uint8_t)insn->value;
    if (insn->opcode == OP_putstatic || insn->opcode == OP_putfield)
        return fixed + type_slots(*insn->symbol->descriptor);
    return insn_is_call(insn) ? fixed + descriptor_argument_slots(insn->symbol->descriptor) : fixed;
}

uint32_t insn_pushes(const Insn *insn) {
    if (!insn_is_real(insn)) return 0;
    if (insn->opcode == OP_ldc || insn->opcode == OP_ldc2_w) return insn->opcode == OP_ldc ? 1 : 2;
    if (insn->opcode == OP_getstatic || insn->opcode == OP_getfield) return type_slots(*insn->symbol->descriptor);
    return insn_is_call(insn) ? type_slots(*descriptor_result(insn->symbol->descriptor))
                              : opcode_slots[insn->opcode].pushes;
}
