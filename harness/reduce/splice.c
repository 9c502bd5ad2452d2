#include "harness/reduce/splice.h"

#include "fuzz/model/graph.h"
#include "vm/classfile/descriptor.h"
#include "vm/flow/effect.h"

CodeEdit code_edit_begin(Draft *draft, CaseHierarchy *hierarchy, Site method) {
    Arena *scratch = &draft->scratch;
    CodeEdit edit = {.draft = draft,
                     .hierarchy = hierarchy,
                     .klass = draft->model.classes.items[method.klass],
                     .method = site_method(&draft->model, method),
                     .site = method};
    edit.code = edit.method->code;
    edit.insns = edit.code->insns.items;
    edit.count = (uint32_t)edit.code->insns.count;
    edit.arrivals = code_arrivals(scratch, edit.code);
    edit.positions = label_positions(scratch, edit.code);
    edit.replaced = ARENA_NEW(scratch, bool, edit.count);
    edit.replacements = ARENA_NEW(scratch, CodeModel *, edit.count);
    CodeTypes types;
    if (code_types(scratch, hierarchy, edit.klass, edit.method, &types)) {
        edit.types = types.before;
        edit.needed_stack = types.max_stack;
        edit.needed_locals = types.max_locals;
    }
    return edit;
}

bool splice(CodeEdit *edit, uint32_t start, uint32_t end, Builder *replacement) {
    if (memchr(edit->replaced + start, true, end - start)) return false;
    memset(edit->replaced + start, true, end - start);
    edit->replacements[start] = ARENA_NEW(&edit->draft->scratch, CodeModel, 1);
    *replacement = (Builder){&edit->draft->arena, edit->replacements[start]};
    edit->changed = true;
    return true;
}

bool splice_if_taken(CodeEdit *edit, uint32_t start, uint32_t end, Builder *replacement) {
    return draft_takes(edit->draft) && splice(edit, start, end, replacement);
}

uint32_t skip_labels(const CodeEdit *edit, uint32_t index) {
    while (index < edit->count && edit->insns[index].opcode == PSEUDO_LABEL) index++;
    return index;
}

/* The type that the instruction wants its local to have, if the local has another; or 0. */
static char missing_type(const Insn *insn, const InsnTypes *types) {
    char wanted = insn->opcode == OP_iinc ? 'I' : opcode_is_load(insn->opcode) ? "IJFDL"[insn->opcode - OP_iload] : 0;
    bool uninitialised = types->local.tag == ITEM_Uninitialized || types->local.tag == ITEM_UninitializedThis;
    return !types->reached || item_letter(&types->local) == wanted || (wanted == 'L' && uninitialised) ? 0 : wanted;
}

static bool has_bad_load(const CodeEdit *edit) {
    for (uint32_t i = 0; i < edit->count; i++)
        if (missing_type(&edit->insns[i], &edit->types[i])) return true;
    return false;
}

static void repair_loads(CodeEdit *edit) {
    CodeTypes types;
    if (!code_types(&edit->draft->scratch, edit->hierarchy, edit->klass, edit->method, &types)) return;
    InsnList old = edit->code->insns;
    Builder builder = {&edit->draft->arena, edit->code};
    edit->code->insns.count = 0;
    for (size_t i = 0; i < old.count; i++) {
        char type = missing_type(&old.items[i], &types.before[i]);
        if (!type)
            emit_insn(&builder, old.items[i]);
        else if (old.items[i].opcode != OP_iinc)
            emit_bits(&builder, type, 0);
    }
}

void code_edit_finish(CodeEdit *edit) {
    if (!edit->changed) return;
    bool loads_were_sound = edit->types && !has_bad_load(edit);
    Builder builder = {&edit->draft->arena, edit->code};
    edit->code->insns = (InsnList){0};
    for (uint32_t i = 0; i < edit->count; i++) {
        if (edit->replacements[i])
            VEC_FOREACH (insn, edit->replacements[i]->insns) emit_insn(&builder, *insn);
        if (!edit->replaced[i] || edit->insns[i].opcode == PSEUDO_LABEL) emit_insn(&builder, edit->insns[i]);
    }
    if (!code_is_regular(edit->code)) return;
    code_drop_unreachable(&edit->draft->scratch, edit->code);
    if (loads_were_sound) repair_loads(edit);
}

static bool can_stand_for(const FrameItem *have, const FrameItem *want) {
    if (want->tag != ITEM_Object) return have->tag == want->tag && have->offset == want->offset;
    return have->tag == ITEM_Null || (have->tag == ITEM_Object && g_str_equal(have->name, want->name));
}

static uint32_t common_depth(const InsnTypes *from, const InsnTypes *to) {
    uint32_t depth = 0;
    while (depth < from->depth && depth < to->depth && can_stand_for(&from->stack[depth], &to->stack[depth])) depth++;
    return depth;
}

bool can_bridge(const InsnTypes *from, const InsnTypes *to) {
    if (!from->reached || !to->reached) return false;
    for (uint32_t at = common_depth(from, to); at < to->depth; at += type_slots(item_letter(&to->stack[at])))
        if (!item_letter(&to->stack[at])) return false;
    return true;
}

void emit_pops(Builder *builder, const InsnTypes *from, uint32_t depth) {
    for (uint32_t at = from->depth; at > depth;) {
        uint32_t next = value_start(from, at);
        if (next == at - 1 && next > depth && value_start(from, next) == next - 1) next--;
        emit(builder, at - next == 2 ? OP_pop2 : OP_pop);
        at = next;
    }
}

void emit_bridge(Builder *builder, const InsnTypes *from, const InsnTypes *to) {
    uint32_t at = common_depth(from, to);
    emit_pops(builder, from, at);
    for (; at < to->depth; at += type_slots(item_letter(&to->stack[at])))
        emit_bits(builder, item_letter(&to->stack[at]), 0);
}

void emit_zero_return(Builder *builder, char type) {
    if (type != 'V') emit_bits(builder, type, 0);
    emit_return(builder, type);
}

void emit_throw_null(Builder *builder) {
    emit(builder, OP_aconst_null);
    emit(builder, OP_athrow);
}

void emit_system_out(Builder *builder) {
    emit_member(builder, OP_getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;");
}

void emit_println(Builder *builder, char type) {
    emit_member(builder, OP_invokevirtual, "java/io/PrintStream", "println",
                type == 'L' ? "(L" OBJECT_CLASS ";)V" : arena_format(builder->arena, "(%c)V", type));
}
