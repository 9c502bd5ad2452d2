/* Mutations that change what a method computes, and keep its types. */
#include "fuzz/gen/numbers.h"
#include "fuzz/mutate/edit.h"
#include "fuzz/mutate/samples.h"
#include "vm/classfile/descriptor.h"

static bool computes(Opcode opcode) { return opcode >= OP_iadd && opcode <= OP_dcmpg && opcode != OP_iinc; }

static bool has_fellows(const Edit *edit, size_t index) {
    const Insn *insn = edit_insn(edit, index);
    return computes(insn->opcode) || insn_control(insn) == CONTROL_BRANCH;
}

static bool swap_opcode(Edit *edit) {
    int index = edit_find(edit, has_fellows);
    if (index == NOWHERE) return false;
    Insn *insn = edit_insn(edit, index);
    const OpcodeInfo *old = &opcode_table[insn->opcode];
    Opcode fellows[OPCODE_COUNT];
    size_t count = 0;
    for (Opcode opcode = OP_iadd; opcode < OPCODE_COUNT; opcode++) {
        const OpcodeInfo *info = &opcode_table[opcode];
        if (opcode != insn->opcode && info->control == old->control && info->format == old->format &&
            strcmp(info->pops, old->pops) == 0 && strcmp(info->pushes, old->pushes) == 0)
            fellows[count++] = opcode;
    }
    if (count) insn->opcode = fellows[random_below(edit->random, count)];
    return count > 0;
}

static bool has_number(const Edit *edit, size_t index) {
    char type;
    uint64_t bits;
    return insn_constant(edit_insn(edit, index), &type, &bits) || edit_insn(edit, index)->opcode == OP_iinc;
}

static bool change_constant(Edit *edit) {
    int index = edit_find(edit, has_number);
    if (index == NOWHERE) return false;
    Insn *insn = edit_insn(edit, index);
    char type;
    uint64_t bits;
    if (!insn_constant(insn, &type, &bits)) {
        insn->value = (int16_t)hard_number(edit->random, 'S');
        return true;
    }
    if (random_percent(edit->random, 60))
        bits = hard_number(edit->random, type);
    else
        bits += random_percent(edit->random, 50) ? 1 : -1;
    Builder snippet = edit_begin(edit);
    *insn = *emit_bits(&snippet, type, bits);
    return true;
}

/* Puts the number on top of the stack through one more operation, and converts the result back. */
static bool add_operation(Edit *edit) {
    int index = edit_find(edit, has_number_on_top);
    if (index == NOWHERE) return false;
    char type = edit_top_letter(edit, index);
    Opcode opcode;
    do opcode = random_between(edit->random, OP_iadd, OP_dcmpg);
    while (!computes(opcode) || *opcode_table[opcode].pops != type);
    const OpcodeInfo *info = &opcode_table[opcode];
    uint64_t operands[2];
    hard_operands(edit->random, opcode, operands);
    Builder snippet = edit_begin(edit);
    bool mixes_in = random_percent(edit->random, 25);
    if (mixes_in) emit_bits(&snippet, type, operands[0]);
    if (info->pops[1] == type && random_percent(edit->random, 15))
        emit_dup(&snippet, type);
    else if (info->pops[1])
        emit_bits(&snippet, info->pops[1], operands[1]);
    emit(&snippet, opcode);
    emit_conversion(&snippet, *info->pushes, type);
    if (mixes_in) emit(&snippet, type == 'I' ? OP_ixor : type == 'J' ? OP_lxor : type == 'F' ? OP_fmul : OP_dmul);
    edit_insert(edit, index, &snippet);
    return true;
}

static bool loads_number(const Edit *edit, size_t index) {
    return edit_insn(edit, index)->opcode >= OP_iload && edit_insn(edit, index)->opcode < OP_aload;
}

/* A JVM that keeps a loaded local in place of its value has to notice this. */
static bool overwrite_loaded_local(Edit *edit) {
    int index = edit_find(edit, loads_number);
    if (index == NOWHERE) return false;
    Insn load = *edit_insn(edit, index);
    const char *type = opcode_table[load.opcode].pushes;
    Builder snippet = edit_begin(edit);
    if (*type == 'I' && random_percent(edit->random, 50)) {
        emit_iinc(&snippet, load.local, (int16_t)random_between(edit->random, -2, 2));
    } else {
        emit_sample(&snippet, edit->random, type);
        emit_store(&snippet, *type, load.local);
    }
    edit_insert(edit, index + 1, &snippet);
    return true;
}

static bool load_other_local(Edit *edit) {
    int index = edit_find(edit, loads_number);
    if (index == NOWHERE) return false;
    Insn *load = edit_insn(edit, index);
    for (index--; index >= 0 && insn_control(edit_insn(edit, index)) <= CONTROL_BRANCH; index--) {
        const Insn *earlier = edit_insn(edit, index);
        bool same_type = earlier->opcode == load->opcode || earlier->opcode == load->opcode + (OP_istore - OP_iload);
        if (!same_type || earlier->local == load->local) continue;
        load->local = earlier->local;
        return true;
    }
    return false;
}

static bool has_value_on_top(const Edit *edit, size_t index) { return edit_top_letter(edit, index) != 0; }

static bool pass_through_local(Edit *edit) {
    int index = edit_find(edit, has_value_on_top);
    if (index == NOWHERE || edit->types.max_locals > UINT8_MAX) return false;
    char type = edit_top_letter(edit, index);
    Builder snippet = edit_begin(edit);
    bool keeps = random_percent(edit->random, 50);
    if (keeps) emit_dup(&snippet, type);
    emit_store(&snippet, type, (uint16_t)edit->types.max_locals);
    if (!keeps) emit_load(&snippet, type, (uint16_t)edit->types.max_locals);
    edit_insert(edit, index, &snippet);
    return true;
}

static bool has_like_numbers_on_top(const Edit *edit, size_t index) {
    if (!has_number_on_top(edit, index)) return false;
    const InsnTypes *types = &edit->types.before[index];
    uint32_t top = value_start(types, types->depth);
    return top > 0 && types->stack[value_start(types, top)].tag == types->stack[top].tag;
}

static bool swap_operands(Edit *edit) {
    int index = edit_find(edit, has_like_numbers_on_top);
    if (index == NOWHERE) return false;
    char type = edit_top_letter(edit, index);
    Builder snippet = edit_begin(edit);
    if (type_slots(type) == 1 && random_percent(edit->random, 50)) {
        emit(&snippet, OP_swap);
    } else {
        emit(&snippet, type_slots(type) == 1 ? OP_dup_x1 : OP_dup2_x2);
        emit_pop(&snippet, type);
    }
    edit_insert(edit, index, &snippet);
    return true;
}

static bool has_reference_on_top(const Edit *edit, size_t index) { return edit_top_letter(edit, index) == 'L'; }

static bool make_null(Edit *edit) {
    int index = edit_find(edit, has_reference_on_top);
    if (index == NOWHERE) return false;
    Builder snippet = edit_begin(edit);
    emit(&snippet, OP_pop);
    emit(&snippet, OP_aconst_null);
    edit_insert(edit, index, &snippet);
    return true;
}

static bool add_cast(Edit *edit) {
    static const char *const types[] = {
        "java/lang/String",    "java/lang/Cloneable",    "java/io/Serializable", "[I", "[[I",
        "[Ljava/lang/Object;", "[Ljava/lang/Cloneable;", "java/lang/Exception"};
    int index = edit_find(edit, has_reference_on_top);
    if (index == NOWHERE) return false;
    Builder snippet = edit_begin(edit);
    emit(&snippet, OP_dup);
    bool is_own = random_percent(edit->random, 50);
    emit_class(&snippet, OP_checkcast,
               is_own ? RANDOM_ITEM(edit->random, edit->model.classes)->name : RANDOM_PICK(edit->random, types));
    emit(&snippet, OP_pop);
    edit_insert(edit, index, &snippet);
    return true;
}

static bool has_forms(const Edit *edit, size_t index) {
    Opcode opcode = edit_insn(edit, index)->opcode;
    if (!is_real_insn(edit, index)) return false;
    return opcode_table[opcode].format == FORMAT_LOCAL || opcode == OP_iinc || opcode == OP_ldc || opcode == OP_goto;
}

static bool change_encoding(Edit *edit) {
    int index = edit_find(edit, has_forms);
    if (index != NOWHERE)
        edit_insn(edit, index)->encoding = random_between(edit->random, ENCODING_PLAIN, ENCODING_WIDE);
    return index != NOWHERE;
}

static const Mutation rows[] = {
    {"swap-opcode", 12, EDIT_CODE, true, swap_opcode},
    {"change-constant", 14, EDIT_CODE, true, change_constant},
    {"add-operation", 14, EDIT_TYPED, false, add_operation},
    {"overwrite-loaded-local", 3, EDIT_TYPED, true, overwrite_loaded_local},
    {"load-other-local", 3, EDIT_CODE, true, load_other_local},
    {"pass-through-local", 2, EDIT_TYPED, false, pass_through_local},
    {"swap-operands", 3, EDIT_TYPED, false, swap_operands},
    {"make-null", 3, EDIT_TYPED, false, make_null},
    {"add-cast", 1, EDIT_TYPED, false, add_cast},
    {"change-encoding", 1, EDIT_CODE, false, change_encoding},
};
const MutationTable value_mutations = {rows, COUNT_OF(rows)};
