/* Mutations of code that take no care to keep it valid. They make the defects that no one thought to list. */
#include "fuzz/model/graph.h"
#include "fuzz/mutate/edit.h"

static int nudge(Edit *edit) { return random_percent(edit->random, 50) ? 1 : -1; }

/* With frames that are computed anew, the defect shows at its instruction, and otherwise at the next frame. */
static bool finish(Edit *edit) {
    if (random_percent(edit->random, 50)) code_recompute(edit->method->code);
    return true;
}

static bool add_any_insn(Edit *edit) {
    int index = edit_find(edit, is_real_insn);
    if (index == NOWHERE) return false;
    Opcode opcode;
    do opcode = random_below(edit->random, OPCODE_COUNT);
    while (opcode_table[opcode].format != FORMAT_NONE);
    Builder snippet = edit_begin(edit);
    emit(&snippet, opcode);
    if (random_percent(edit->random, 50)) LIST_REMOVE(edit->method->code->insns, index);
    edit_insert(edit, index, &snippet);
    return finish(edit);
}

static bool move_insn(Edit *edit) {
    int from = edit_find(edit, is_real_insn), to = edit_find(edit, is_real_insn);
    if (from == NOWHERE) return false;
    InsnList *insns = &edit->method->code->insns;
    Insn moved = insns->items[from];
    switch (random_below(edit->random, 3)) {
    case 0: LIST_REMOVE(*insns, from); break;
    case 1: LIST_INSERT(edit->arena, *insns, to, moved); break;
    default:
        to = from > 0 ? from - 1 : to;
        insns->items[from] = insns->items[to];
        insns->items[to] = moved;
    }
    return finish(edit);
}

static bool branches(const Edit *edit, size_t index) { return insn_target_count(edit_insn(edit, index)) > 0; }

static bool retarget_branch(Edit *edit) {
    int index = edit_find(edit, branches);
    if (index == NOWHERE) return false;
    Label other = edit_insn(edit, edit_find(edit, branches))->target;
    int anywhere = edit_find(edit, is_real_insn);
    if (other == edit_insn(edit, index)->target) {
        other = edit_label(edit, anywhere);
        index += anywhere <= index;
    }
    edit_insn(edit, index)->target = other;
    return finish(edit);
}

static bool uses_local(const Edit *edit, size_t index) {
    return is_real_insn(edit, index) && opcode_table[edit_insn(edit, index)->opcode].format == FORMAT_LOCAL;
}

static bool nudge_local(Edit *edit) {
    int index = edit_find(edit, uses_local);
    if (index == NOWHERE) return false;
    Insn *insn = edit_insn(edit, index);
    insn->local += insn->local ? nudge(edit) : 1;
    return finish(edit);
}

static bool names_class(const Edit *edit, size_t index) {
    const Symbol *symbol = insn_symbol(edit_insn(edit, index));
    return symbol && (tag_is_member(symbol->tag) || symbol->tag == CONSTANT_Class);
}

/* Names another class of the case, or uses the member through another instruction. */
static bool change_reference(Edit *edit) {
    int index = edit_find(edit, names_class);
    if (index == NOWHERE) return false;
    Insn *insn = edit_insn(edit, index);
    Symbol *symbol = arena_copy(edit->arena, insn->symbol, sizeof *symbol);
    insn->symbol = symbol;
    bool is_call = insn->opcode >= OP_invokevirtual && insn->opcode <= OP_invokeinterface && tag_is_member(symbol->tag);
    const ClassModel *owner = model_find_class(&edit->model, symbol->text);
    if (!is_call || random_percent(edit->random, 60)) {
        owner = RANDOM_ITEM(edit->random, edit->model.classes);
        symbol->text = owner->name;
    }
    if (!is_call || !owner) return finish(edit);
    bool is_interface = owner->access & ACC_INTERFACE;
    if (random_percent(edit->random, 90)) symbol->tag = is_interface ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    if (insn->opcode != OP_invokestatic && *symbol->name != '<')
        insn->opcode = random_percent(edit->random, 30) ? OP_invokespecial
                       : is_interface                   ? OP_invokeinterface
                                                        : OP_invokevirtual;
    return true;
}

static bool nudge_limit(Edit *edit) {
    CodeModel *code = edit->method->code;
    Limit *limit = random_percent(edit->random, 50) ? &code->max_stack : &code->max_locals;
    limit->value += nudge(edit);
    return true;
}

static bool change_frame(Edit *edit) {
    CodeModel *code = edit->method->code;
    if (!code->frames.count) return false;
    size_t index = random_below(edit->random, code->frames.count);
    MapFrame *frame = &code->frames.items[index];
    MapTypeList *types = random_percent(edit->random, 70) ? &frame->locals : &frame->stack;
    MapType type = {.tag = random_between(edit->random, ITEM_Top, ITEM_Uninitialized), .creation = frame->at};
    type.name = random_percent(edit->random, 50) ? OBJECT_CLASS : RANDOM_ITEM(edit->random, edit->model.classes)->name;
    int choice = random_below(edit->random, 8);
    if (choice == 0)
        LIST_REMOVE(code->frames, index);
    else if (choice == 1 || !types->count)
        LIST_PUSH(edit->arena, *types, type);
    else if (choice < 4)
        types->count--;
    else
        RANDOM_ITEM(edit->random, *types) = type;
    return true;
}

static const Mutation rows[] = {
    {"add-any-instruction", 2, EDIT_CODE, false, add_any_insn},  {"move-instruction", 2, EDIT_CODE, true, move_insn},
    {"retarget-branch", 2, EDIT_CODE, false, retarget_branch},   {"nudge-local", 2, EDIT_CODE, true, nudge_local},
    {"change-reference", 4, EDIT_CODE, false, change_reference}, {"nudge-limit", 2, EDIT_CODE, true, nudge_limit},
    {"change-frame", 2, EDIT_CODE, true, change_frame},
};
const MutationTable defect_mutations = {rows, COUNT_OF(rows)};
