/* Passes over a method's frame: its limits, stack map, parameters and locals. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "vm/classfile/descriptor.h"
#include "vm/flow/effect.h"

void repair_method(CodeEdit *edit) {
    if (!edit->types || code_is_regular(edit->code) || !draft_takes(edit->draft)) return;
    code_recompute(edit->code);
    edit->changed = true;
}

void repair_stack_map(CodeEdit *edit) {
    CodeModel *code = edit->code;
    if (edit->types && !code_is_regular(code) && draft_takes(edit->draft)) {
        Limit max_stack = code->max_stack, max_locals = code->max_locals;
        code_recompute(code);
        code->max_stack = max_stack;
        code->max_locals = max_locals;
        edit->changed = true;
    }
}

void drop_frames(CodeEdit *edit) { LIST_KEEP(frame, edit->code->frames, !draft_takes(edit->draft)); }

/* A limit that is the defect has to follow what the code needs, or the first cut would make it large enough. */
static void repair_limit(Draft *draft, Limit *limit, uint32_t needed) {
    int32_t excess = limit->pinned ? limit->value - (int32_t)needed : limit->value;
    bool applies = draft->variant == LIMIT_EXACT      ? limit->pinned || excess
                   : draft->variant == LIMIT_ONE_LESS ? limit->pinned || excess < -1
                                                      : limit->pinned && excess < 0;
    if (applies && draft_takes(draft))
        *limit = (Limit){.value = draft->variant == LIMIT_EXACT ? 0 : draft->variant == LIMIT_ONE_LESS ? -1 : excess};
}

void repair_limits(CodeEdit *edit) {
    if (!edit->types) return;
    repair_limit(edit->draft, &edit->code->max_stack, edit->needed_stack);
    repair_limit(edit->draft, &edit->code->max_locals, edit->needed_locals);
}

static bool constructs_this(const CodeEdit *edit, uint32_t index) {
    const InsnTypes *types = &edit->types[index];
    return is_live(edit, index) && edit->insns[index].opcode == OP_invokespecial &&
           types->stack[types->depth - insn_pops(&edit->insns[index])].tag == ITEM_UninitializedThis;
}

/* Makes a method one that the driver calls, with no parameters. Their loads become zeros. */
void make_entry(CodeEdit *edit) {
    MemberModel *method = edit->method;
    Draft *draft = edit->draft;
    if (!edit->types || draft->entry_class || method_is_direct(method) || !draft_takes(draft)) return;
    for (uint32_t i = 0; i < edit->count; i++) {
        Builder pops;
        if (constructs_this(edit, i) && splice(edit, i, i + 1, &pops))
            emit_pops(&pops, &edit->types[i], edit->types[i + 1].depth);
    }
    if (*method->name == '<') method->name = arena_format(&draft->arena, "entry%u", edit->site.method);
    method->descriptor = arena_format(&draft->arena, "()%s", descriptor_result(method->descriptor));
    method->access = PLAIN_MEMBER_FLAGS;
    edit->klass->access |= ACC_PUBLIC;
    edit->changed = true;
}

static uint32_t local_slots(const Insn *insn) {
    return insn_is_real(insn) ? opcode_slots[insn->opcode].local_slots : 0;
}

/* Closes the gaps between the locals that are used. */
void pack_locals(CodeEdit *edit) {
    if (!edit->types) return;
    uint32_t *packed = ARENA_NEW(&edit->draft->scratch, uint32_t, edit->needed_locals + 1), used = 0;
    uint32_t arguments = descriptor_argument_slots(edit->method->descriptor) + !method_is_static(edit->method);
    VEC_FOREACH (insn, edit->code->insns)
        for (uint32_t i = 0; i < local_slots(insn); i++) packed[insn->local + i] = true;
    for (uint32_t slot = 0; slot < edit->needed_locals; slot++) {
        bool is_used = packed[slot] || slot < arguments;
        packed[slot] = used;
        used += is_used;
    }
    if (used == edit->needed_locals || !draft_takes(edit->draft)) return;
    VEC_FOREACH (insn, edit->code->insns)
        if (local_slots(insn)) insn->local = (uint16_t)packed[insn->local];
}
