/* Mutations of a method's control flow. They keep the stack balanced, and so most often the method valid. */
#include "fuzz/gen/numbers.h"
#include "fuzz/mutate/edit.h"
#include "fuzz/mutate/samples.h"
#include "vm/classfile/descriptor.h"

/* Two places between statements, in order and most often next to each other. */
static bool find_span(Edit *edit, int *start, int *end) {
    int first = edit_find(edit, has_empty_stack), second = edit_find(edit, has_empty_stack);
    *start = first < second ? first : second;
    *end = first < second ? second : first;
    if (first == second) return false;
    if (random_percent(edit->random, 70))
        for (*end = *start + 1; !has_empty_stack(edit, *end);) ++*end;
    return true;
}

/* Whether later code may rely on the type that this instruction gives its local. */
static bool declares_local(const Edit *edit, size_t index) {
    Opcode opcode = edit_insn(edit, index)->opcode;
    return opcode >= OP_istore && opcode <= OP_astore &&
           item_letter(&edit->types.before[index].local) != *opcode_table[opcode].pops;
}

/* Emits what has to stay of a span that does not run: each local that it declares gets some value. */
static void emit_declarations(Edit *edit, Builder *snippet, int start, int end) {
    for (int i = start; i < end; i++) {
        if (!declares_local(edit, i)) continue;
        emit_sample(snippet, edit->random, opcode_table[edit_insn(edit, i)->opcode].pops);
        emit_insn(snippet, *edit_insn(edit, i));
    }
}

/* Jumps over a span, or repeats it, where an int that is in use there has some value. */
static bool add_branch(Edit *edit) {
    int start, end;
    if (!find_span(edit, &start, &end)) return false;
    bool repeats = random_percent(edit->random, 25);
    Insn tested = {.opcode = random_between(edit->random, OP_iconst_m1, OP_iconst_1)};
    for (int i = start; i < end && edit_insn(edit, i)->opcode != OP_istore; i++)
        if (edit_insn(edit, i)->opcode == OP_iload) tested = *edit_insn(edit, i);
    Builder snippet = edit_begin(edit);
    if (!repeats) emit_declarations(edit, &snippet, start, end);
    Label target = edit_label(edit, repeats ? start : end);
    emit_insn(&snippet, tested);
    Opcode opcode = random_between(edit->random, OP_ifeq, OP_if_icmple);
    if (opcode >= OP_if_icmpeq) emit_sample(&snippet, edit->random, "I");
    emit_jump(&snippet, opcode, target);
    edit_insert(edit, repeats ? end + 1 : start, &snippet);
    return true;
}

/* The labels stay, for whatever else names them. */
static bool drop_statements(Edit *edit) {
    int start, end;
    if (!find_span(edit, &start, &end)) return false;
    Builder snippet = edit_begin(edit);
    emit_declarations(edit, &snippet, start, end);
    InsnList *insns = &edit->method->code->insns;
    LIST_KEEP(insn, *insns, insn < insns->items + start || insn >= insns->items + end || insn->opcode == PSEUDO_LABEL);
    edit_insert(edit, start, &snippet);
    return true;
}

/* A value that is returned shows even where later code would have lost it. */
static bool return_early(Edit *edit) {
    char result = *descriptor_result(edit->method->descriptor);
    int index = edit_find(edit, has_number_on_top);
    if (index == NOWHERE || !is_number(result)) return false;
    Builder snippet = edit_begin(edit);
    emit_conversion(&snippet, edit_top_letter(edit, index), result);
    emit_return(&snippet, result);
    edit_insert(edit, index, &snippet);
    return true;
}

static const char *any_catch_type(Edit *edit) {
    static const char *const types[] = {NULL,
                                        "java/lang/Throwable",
                                        "java/lang/RuntimeException",
                                        "java/lang/LinkageError",
                                        "java/lang/ArithmeticException",
                                        "java/lang/NullPointerException",
                                        "java/lang/IndexOutOfBoundsException"};
    return RANDOM_PICK(edit->random, types);
}

static bool add_catch(Edit *edit) {
    int first = edit_find(edit, is_real_insn), last = edit_find(edit, is_real_insn);
    if (first == NOWHERE || *edit->method->name == '<') return false;
    HandlerModel row = {.end = edit_label(edit, (first > last ? first : last) + 1), .catch_type = any_catch_type(edit)};
    row.start = edit_label(edit, first < last ? first : last);
    Builder code = {edit->arena, edit->method->code};
    row.handler = label_here(&code);
    const char *result = descriptor_result(edit->method->descriptor);
    if (*result != 'V') emit_sample(&code, edit->random, result);
    emit_return(&code, *result);
    size_t position = random_below(edit->random, code.code->handlers.count + 1);
    LIST_INSERT(edit->arena, code.code->handlers, position, row);
    return true;
}

static bool change_handler(Edit *edit) {
    CodeModel *code = edit->method->code;
    if (!code->handlers.count) return false;
    HandlerModel *row = &RANDOM_ITEM(edit->random, code->handlers), *other = &RANDOM_ITEM(edit->random, code->handlers);
    HandlerModel old = *row;
    if (row != other) {
        *row = *other;
        *other = old;
    } else if (random_percent(edit->random, 40)) {
        row->catch_type = any_catch_type(edit);
    } else {
        int index = edit_find(edit, is_real_insn);
        *(random_percent(edit->random, 50) ? &row->start : &row->end) = edit_label(edit, index);
    }
    return true;
}

static bool has_cases(const Edit *edit, size_t index) { return edit_insn(edit, index)->case_count > 0; }

static bool change_switch(Edit *edit) {
    int index = edit_find(edit, has_cases);
    if (index == NOWHERE) return false;
    Insn *insn = edit_insn(edit, index);
    SwitchCase *cases = arena_copy(edit->arena, insn->cases, insn->case_count * sizeof *cases);
    int64_t first = (int32_t)hard_number(edit->random, 'I');
    if (first > INT32_MAX - (int64_t)insn->case_count) first = INT32_MAX - (int64_t)insn->case_count + 1;
    for (uint32_t i = 0; i < insn->case_count; i++) cases[i].key = (int32_t)(first + i);
    insn->cases = cases;
    insn->opcode = random_percent(edit->random, 50) ? OP_tableswitch : OP_lookupswitch;
    return true;
}

static const Mutation rows[] = {
    {"add-branch", 4, EDIT_TYPED, false, add_branch},        {"drop-statements", 5, EDIT_TYPED, true, drop_statements},
    {"return-early", 3, EDIT_TYPED, true, return_early},     {"add-catch", 3, EDIT_TYPED, false, add_catch},
    {"change-handler", 3, EDIT_TYPED, true, change_handler}, {"change-switch", 1, EDIT_CODE, true, change_switch},
};
const MutationTable flow_mutations = {rows, COUNT_OF(rows)};
