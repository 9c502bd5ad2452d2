#include "fuzz/model/layout.h"

#include "vm/classfile/descriptor.h"

/* A branch offset that is filled in once every label is bound. */
typedef struct {
    uint32_t insn; /* its index in the list */
    uint32_t base, at;
    Label target;
    bool is_long;
} Patch;

typedef struct {
    Arena *arena;
    Pool *pool;
    CodeLayout *layout;
    Output out;
    VEC(Patch) patches;
    bool *far; /* by instruction: two bytes were found too few for its branch */
    uint32_t index;
} Encoder;

static void put_target(Encoder *encoder, size_t base, Label target, bool is_long) {
    Patch patch = {encoder->index, (uint32_t)base, (uint32_t)encoder->out.count, target, is_long};
    LIST_PUSH(encoder->arena, encoder->patches, patch);
    output_extend(&encoder->out, is_long ? 4 : 2);
}

static void encode_jump(Encoder *encoder, Opcode opcode, Label target, bool is_long) {
    put_u1(&encoder->out, opcode);
    put_target(encoder, encoder->out.count - 1, target, is_long);
}

static void encode_branch(Encoder *encoder, const Insn *insn) {
    bool far = encoder->far[encoder->index];
    if (insn_control(insn) != CONTROL_BRANCH && (far || insn->encoding == ENCODING_WIDE)) {
        encode_jump(encoder, insn->opcode == OP_goto ? OP_goto_w : OP_jsr_w, insn->target, true);
    } else if (far) {
        put_u1(&encoder->out, opposite_branch(insn->opcode));
        put_u2(&encoder->out, 3 + 5);
        encode_jump(encoder, OP_goto_w, insn->target, true);
    } else {
        encode_jump(encoder, insn->opcode, insn->target, false);
    }
}

static void encode_switch(Encoder *encoder, const Insn *insn) {
    Output *out = &encoder->out;
    size_t base = out->count;
    put_u1(out, insn->opcode);
    while (out->count % 4) put_u1(out, (uint32_t)insn->value);
    put_target(encoder, base, insn->target, true);
    if (insn->opcode == OP_tableswitch) {
        uint32_t low = insn->case_count ? (uint32_t)insn->cases[0].key : 0;
        put_u4(out, low);
        put_u4(out, low + insn->case_count - 1);
    } else {
        put_u4(out, insn->case_count);
    }
    for (uint32_t i = 0; i < insn->case_count; i++) {
        if (insn->opcode == OP_lookupswitch) put_u4(out, (uint32_t)insn->cases[i].key);
        put_target(encoder, base, insn->cases[i].target, true);
    }
}

static void encode_local(Output *out, const Insn *insn) {
    bool is_iinc = insn->opcode == OP_iinc;
    if (insn->encoding == ENCODING_WIDE || insn->local > UINT8_MAX || (is_iinc && insn->value != (int8_t)insn->value)) {
        put_u1(out, OP_wide);
        put_u1(out, insn->opcode);
        put_u2(out, insn->local);
        if (is_iinc) put_u2(out, (uint32_t)insn->value);
    } else if (insn->encoding == ENCODING_SHORTEST && insn->local < 4 && insn->opcode <= OP_astore) {
        bool is_load = insn->opcode <= OP_aload;
        put_u1(out, (is_load ? OP_iload_0 : OP_istore_0) + 4 * (insn->opcode - (is_load ? OP_iload : OP_istore)) +
                        insn->local);
    } else {
        put_u1(out, insn->opcode);
        put_u1(out, insn->local);
        if (is_iinc) put_u1(out, (uint32_t)insn->value);
    }
}

uint16_t usual_call_operands(const Insn *call) {
    const char *descriptor = call->symbol->descriptor;
    if (call->opcode != OP_invokeinterface || !descriptor || !is_method_descriptor(descriptor)) return 0;
    return (uint16_t)((1 + descriptor_argument_slots(descriptor)) << 8);
}

static void encode_constant(Encoder *encoder, const Insn *insn, OperandFormat format) {
    Output *out = &encoder->out;
    uint16_t index = pool_add(encoder->pool, insn->symbol);
    if (format == FORMAT_POOL1 && index <= UINT8_MAX && insn->encoding != ENCODING_WIDE) {
        put_u1(out, OP_ldc);
        put_u1(out, index);
        return;
    }
    put_u1(out, format == FORMAT_POOL1 ? OP_ldc_w : insn->opcode);
    put_u2(out, index);
    if (format == FORMAT_DIMENSIONS) put_u1(out, (uint32_t)insn->value);
    if (format == FORMAT_DYNAMIC || format == FORMAT_INTERFACE)
        put_u2(out, insn->value ? (uint32_t)insn->value : usual_call_operands(insn));
}

static void encode(Encoder *encoder, const Insn *insn) {
    Output *out = &encoder->out;
    OperandFormat format = opcode_table[insn->opcode].format;
    switch (format) {
    case FORMAT_NONE:
    case FORMAT_WIDE: put_u1(out, insn->opcode); break;
    case FORMAT_BYTE:
    case FORMAT_ARRAY_TYPE: put_u2(out, insn->opcode << 8 | (uint8_t)insn->value); break;
    case FORMAT_SHORT:
        put_u1(out, insn->opcode);
        put_u2(out, (uint32_t)insn->value);
        break;
    case FORMAT_LOCAL:
    case FORMAT_INCREMENT: encode_local(out, insn); break;
    case FORMAT_BRANCH: encode_branch(encoder, insn); break;
    case FORMAT_BRANCH4: encode_jump(encoder, insn->opcode, insn->target, true); break;
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: encode_switch(encoder, insn); break;
    default: encode_constant(encoder, insn, format); break;
    }
}

static void encode_all(Encoder *encoder, const InsnList *insns) {
    CodeLayout *layout = encoder->layout;
    encoder->out.count = encoder->patches.count = 0;
    for (encoder->index = 0; encoder->index < insns->count; encoder->index++) {
        const Insn *insn = &insns->items[encoder->index];
        layout->insn_offsets[encoder->index] = (uint32_t)encoder->out.count;
        if (insn_is_real(insn))
            encode(encoder, insn);
        else if (insn->opcode != PSEUDO_LABEL)
            put_u1(&encoder->out, (uint32_t)insn->value);
        else if (insn->target <= layout->label_count)
            layout->label_offsets[insn->target] = (int32_t)encoder->out.count;
    }
}

typedef enum { PATCHED, PATCH_TOO_FAR, PATCH_UNBOUND } PatchResult;

static PatchResult apply_patches(Encoder *encoder) {
    PatchResult result = PATCHED;
    VEC_FOREACH (patch, encoder->patches) {
        int32_t target = label_offset(encoder->layout, patch->target), distance = target - (int32_t)patch->base;
        if (target == UNBOUND) return PATCH_UNBOUND;
        (patch->is_long ? store_u4 : store_u2)(encoder->out.items + patch->at, (uint32_t)distance);
        if (patch->is_long || distance == (int16_t)distance) continue;
        encoder->far[patch->insn] = true;
        result = PATCH_TOO_FAR;
    }
    return result;
}

const char *layout_code(Arena *arena, Pool *pool, const InsnList *insns, Label label_count, CodeLayout *layout) {
    *layout = (CodeLayout){.insn_offsets = ARENA_NEW(arena, uint32_t, insns->count),
                           .label_offsets = ARENA_NEW(arena, int32_t, label_count + 1),
                           .label_count = label_count};
    for (Label label = 0; label <= label_count; label++) layout->label_offsets[label] = UNBOUND;
    Encoder encoder = {.arena = arena, .pool = pool, .layout = layout, .far = ARENA_NEW(arena, bool, insns->count)};
    VEC_RESERVE(encoder.out, 2 * insns->count);
    PatchResult result = PATCH_TOO_FAR;
    while (result == PATCH_TOO_FAR && encoder.out.count <= LONGEST_CODE) {
        encode_all(&encoder, insns);
        result = apply_patches(&encoder);
    }
    layout->code = (Bytes){arena_copy(arena, encoder.out.items, encoder.out.count), encoder.out.count};
    VEC_FREE(encoder.out);
    if (layout->code.length > LONGEST_CODE) return "the code is too long";
    return result == PATCHED ? NULL : "a branch goes to a label that is not bound";
}
