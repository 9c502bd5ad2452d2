#include "fuzz/mutate/edit.h"

#include "fuzz/mutate/samples.h"

int edit_find(Edit *edit, bool (*suits)(const Edit *edit, size_t index)) {
    enum { BLIND_TRIES = 8 };
    size_t count = edit->method->code->insns.count, index = 0;
    for (size_t tries = 0; count && tries < BLIND_TRIES + count; tries++) {
        index = tries < BLIND_TRIES ? (size_t)random_below(edit->random, count) : (index + 1) % count;
        if (suits(edit, index)) return (int)index;
    }
    return NOWHERE;
}

bool is_real_insn(const Edit *edit, size_t index) { return insn_is_real(edit_insn(edit, index)); }

bool has_empty_stack(const Edit *edit, size_t index) {
    return is_real_insn(edit, index) && edit->types.before[index].reached && edit->types.before[index].depth == 0;
}

char edit_top_letter(const Edit *edit, size_t index) {
    const InsnTypes *types = &edit->types.before[index];
    if (!is_real_insn(edit, index) || !types->reached || !types->depth) return 0;
    return item_letter(&types->stack[value_start(types, types->depth)]);
}

bool has_number_on_top(const Edit *edit, size_t index) { return is_number(edit_top_letter(edit, index)); }

Builder edit_begin(Edit *edit) {
    Builder snippet = {edit->arena, ARENA_NEW(edit->arena, CodeModel, 1)};
    snippet.code->label_count = edit->method->code->label_count;
    return snippet;
}

void edit_insert(Edit *edit, size_t index, const Builder *snippet) {
    CodeModel *code = edit->method->code;
    VEC_FOREACH (insn, snippet->code->insns) {
        LIST_INSERT(edit->arena, code->insns, index, *insn);
        index++;
    }
    if (snippet->code->label_count > code->label_count) code->label_count = snippet->code->label_count;
}

Label edit_label(Edit *edit, size_t index) {
    Builder snippet = edit_begin(edit);
    Label label = label_here(&snippet);
    edit_insert(edit, index, &snippet);
    return label;
}
