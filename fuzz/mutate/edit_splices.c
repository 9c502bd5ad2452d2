/* Mutations that bring in code from elsewhere: the same case, a donor, or the JDK's listed members. */
#include "fuzz/gen/library.h"
#include "fuzz/model/reader.h"
#include "fuzz/mutate/edit.h"
#include "fuzz/mutate/samples.h"
#include "fuzz/mutate/transplant.h"
#include "vm/classfile/descriptor.h"

/* Calls a static method where a number is on top of the stack. That may be its first argument, and has the result added
 * to it. */
static bool insert_call(Edit *edit, const char *owner, const char *name, const char *descriptor) {
    int index = edit_find(edit, has_number_on_top);
    if (index == NOWHERE || !is_method_descriptor(descriptor)) return false;
    char top = edit_top_letter(edit, index), result = *descriptor_result(descriptor);
    Builder snippet = edit_begin(edit);
    const char *parameter = descriptor + 1;
    if (is_number(*parameter)) {
        emit_dup(&snippet, top);
        emit_conversion(&snippet, top, *parameter++);
    }
    for (; *parameter != ')'; parameter = descriptor_skip(parameter)) emit_sample(&snippet, edit->random, parameter);
    emit_member(&snippet, OP_invokestatic, owner, name, descriptor);
    if (is_number(result)) {
        emit_conversion(&snippet, result, top);
        emit(&snippet, OP_iadd + type_rank(top));
    } else if (result != 'V') {
        emit_pop(&snippet, result);
    }
    edit_insert(edit, index, &snippet);
    return true;
}

static bool call_library(Edit *edit) {
    const LibraryMember *member = &library_members[random_below(edit->random, library_member_count)];
    return member->opcode == OP_invokestatic && member->arguments &&
           insert_call(edit, member->owner, member->name, member->descriptor);
}

static bool call_own_method(Edit *edit) {
    const ClassModel *klass = RANDOM_ITEM(edit->random, edit->model.classes);
    const MemberModel *callee = klass->methods.count ? RANDOM_ITEM(edit->random, klass->methods) : NULL;
    return callee && (callee->access & ACC_STATIC) && *callee->name != '<' && callee != edit->method &&
           insert_call(edit, klass->name, callee->name, callee->descriptor);
}

static MemberModel *take_from_donor(Edit *edit) {
    const Case *donors = edit->options->donors;
    if (!has_donors(edit->options) || (edit->klass->access & ACC_INTERFACE)) return NULL;
    const ClassModel *donor = model_read_class(edit->arena, RANDOM_ITEM(edit->random, donors->classes).bytes);
    return donor ? transplant_method(edit->arena, edit->random, donor, edit->klass) : NULL;
}

static bool splice_method(Edit *edit) {
    const MemberModel *method = *edit->method->name == '<' ? NULL : take_from_donor(edit);
    if (method) insert_call(edit, edit->klass->name, method->name, method->descriptor);
    return method != NULL;
}

/* The first instruction of the straight code that computes the number on top of the stack at `end`, or NOWHERE. */
static int expression_start(const Edit *source, int end) {
    enum { LONGEST = 40 };
    const InsnTypes *before = source->types.before;
    uint32_t base = value_start(&before[end], before[end].depth);
    for (int start = end - 1; start >= 0 && start >= end - LONGEST; start--) {
        const Insn *insn = edit_insn(source, start);
        if (!insn_is_real(insn) || insn_control(insn) != CONTROL_NEXT || before[start].depth < base + insn_pops(insn))
            break;
        if (before[start].depth == base) return start;
    }
    return NOWHERE;
}

/* The other method's locals mean nothing here, so each that is read becomes a value, and what is stored is dropped. */
static void emit_expression(Edit *edit, Builder *snippet, const Edit *source, int start, int end) {
    for (int i = start; i < end; i++) {
        const Insn *insn = edit_insn(source, i);
        const FrameItem *local = &source->types.before[i].local;
        if (insn->opcode == OP_aload)
            emit_sample(snippet, edit->random,
                        local->tag != ITEM_Object ? "L;"
                        : *local->name == '['     ? local->name
                                                  : arena_format(edit->arena, "L%s;", local->name));
        else if (insn->opcode >= OP_iload && insn->opcode < OP_aload)
            emit_sample(snippet, edit->random, opcode_table[insn->opcode].pushes);
        else if (insn->opcode >= OP_istore && insn->opcode <= OP_astore)
            emit_pop(snippet, *opcode_table[insn->opcode].pops);
        else if (insn->opcode != OP_iinc)
            emit_insn(snippet, *insn);
    }
}

/* Takes an expression from a donor's method, or else from any of the class, and subtracts it from a number. */
static bool splice_expression(Edit *edit) {
    Edit source = *edit;
    source.method = *edit->method->name != '<' && random_percent(edit->random, 70) ? take_from_donor(edit) : NULL;
    if (source.method)
        LIST_KEEP(method, edit->klass->methods, *method != source.method);
    else
        source.method = RANDOM_ITEM(edit->random, edit->klass->methods);
    CaseHierarchy hierarchy = case_hierarchy_open(&edit->model, NULL);
    bool typed = source.method->code && code_types(edit->arena, &hierarchy, edit->klass, source.method, &source.types);
    int index = edit_find(edit, has_number_on_top), end = typed ? edit_find(&source, has_number_on_top) : NOWHERE;
    int start = end == NOWHERE ? NOWHERE : expression_start(&source, end);
    if (index != NOWHERE && start != NOWHERE) {
        char top = edit_top_letter(edit, index);
        Builder snippet = edit_begin(edit);
        emit_expression(edit, &snippet, &source, start, end);
        emit_conversion(&snippet, edit_top_letter(&source, end), top);
        emit(&snippet, OP_isub + type_rank(top));
        edit_insert(edit, index, &snippet);
    }
    case_hierarchy_close(&hierarchy);
    return index != NOWHERE && start != NOWHERE;
}

static const Mutation call_rows[] = {
    {"call-library", 2, EDIT_TYPED, false, call_library},
    {"call-own-method", 2, EDIT_TYPED, false, call_own_method},
};
const MutationTable call_mutations = {call_rows, COUNT_OF(call_rows)};

static const Mutation rows[] = {
    {"splice-method", 3, EDIT_TYPED, false, splice_method},
    {"splice-expression", 6, EDIT_TYPED, false, splice_expression},
};
const MutationTable splice_mutations = {rows, COUNT_OF(rows)};
