/* Replaces the whole case by its diverging instruction, run on the inputs that it had. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "vm/classfile/descriptor.h"

static bool inputs_are_constants(const Insn *insn, const char *values) {
    uint32_t slots = 0;
    for (ProbedValue value; next_value(&values, &value); slots += type_slots(value.type))
        if (!value_is_number(&value) && value.type != 'N' && value.type != 'S') return false;
    return slots == insn_pops(insn);
}

static void emit_inputs(Builder *builder, const char *values) {
    for (ProbedValue value; next_value(&values, &value);) {
        if (value.type == 'S')
            emit_string(builder, arena_string(builder->arena, value.text, value.length));
        else
            emit_bits(builder, value.type == 'N' ? 'L' : value.type, value.bits);
    }
}

/* Leaves on top the topmost output that the sides disagree on, and returns its type, or V if there is none. */
static char expose_output(Builder *builder, const Divergence *divergence) {
    const char *values[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const Event *result = divergence->results[side];
        values[side] = result && result->kind == EVENT_AFTER ? result->values : "";
    }
    size_t code_length = builder->code->insns.count;
    char type = 'V';
    for (ProbedValue expected, actual; next_value(&values[SIDE_ORACLE], &expected);) {
        char letter = value_is_number(&expected) ? expected.type : 'L';
        if (next_value(&values[SIDE_SUBJECT], &actual) && type != 'V' && actual.length == expected.length &&
            strncmp(actual.text, expected.text, actual.length) == 0) {
            LIST_INSERT(builder->arena, builder->code->insns, code_length,
                        (Insn){.opcode = type_slots(letter) == 2 ? OP_pop2 : OP_pop});
        } else {
            builder->code->insns.count = code_length;
            type = letter;
        }
    }
    return type;
}

/* The inputs are the array, the index and the element. A load is shown an array that holds it, and a store's array is
 * the result. */
static char emit_element_access(Builder *builder, const Insn *insn, const char *values, bool to_print) {
    ProbedValue array, index, element;
    if (!next_value(&values, &array) || !next_value(&values, &index) || !next_value(&values, &element) ||
        !value_is_number(&element) || array.text[0] != '[')
        return 0;
    char type = array.text[1];
    bool returns_array = insn_stores_element(insn) && !to_print;
    emit_int(builder, 1);
    emit_new_array(builder, arena_string(builder->arena, &type, 1));
    if (returns_array) emit(builder, OP_dup);
    emit_int(builder, 0);
    if (!returns_array) emit(builder, OP_dup2);
    emit_bits(builder, element.type, element.bits);
    emit_array_store(builder, type);
    if (returns_array) return 'L';
    emit_array_load(builder, type);
    return element.type;
}

static char emit_choice(Builder *builder, const Insn *branch) {
    Label taken = new_label(builder), end = new_label(builder);
    emit_jump(builder, branch->opcode, taken);
    emit_int(builder, 0);
    emit_jump(builder, OP_goto, end);
    bind_label(builder, taken);
    emit_int(builder, 1);
    bind_label(builder, end);
    return 'I';
}

/* Returns the type of the value that shows the difference, or 0 if the instruction cannot stand alone. */
static char emit_culprit(Builder *builder, const Insn *insn, const Divergence *divergence, bool to_print) {
    const char *inputs = divergence->culprit->values;
    if (insn_loads_element(insn) || insn_stores_element(insn))
        return emit_element_access(builder, insn, inputs, to_print);
    bool uses_local = opcode_table[insn->opcode].format == FORMAT_LOCAL || insn->opcode == OP_iinc;
    if (uses_local || insn_control(insn) > CONTROL_BRANCH || !inputs_are_constants(insn, inputs)) return 0;
    emit_inputs(builder, inputs);
    if (insn_control(insn) == CONTROL_BRANCH) return emit_choice(builder, insn);
    emit_insn(builder, *insn);
    return expose_output(builder, divergence);
}

void isolate_divergence(Draft *draft) {
    const Divergence *divergence = &draft->facts->divergence;
    if (divergence->status != DIVERGENCE_FOUND || !draft_takes(draft)) return;
    Site site = event_site(divergence, divergence->culprit);
    CaseModel alone = {0};
    ClassModel *klass =
        model_add_class(&draft->arena, &alone, draft->model.classes.items[site.klass]->major_version, PLAIN_CLASS_FLAGS,
                        draft->entry_class ? draft->entry_class : "T0", OBJECT_CLASS);
    MemberModel *method = model_add_method(&draft->arena, klass, PLAIN_MEMBER_FLAGS, "main", MAIN_DESCRIPTOR);
    Builder builder = {&draft->arena, method->code};
    if (draft->entry_class) emit_system_out(&builder);
    char type = emit_culprit(&builder, site_insn(&draft->model, site), divergence, draft->entry_class != NULL);
    if (!type) return;
    if (!draft->entry_class) {
        method->name = "m0";
        method->descriptor = descriptor_returning(&draft->arena, "()V", type);
    } else if (type != 'V' && type != 'L') {
        emit_println(&builder, type);
    }
    emit_return(&builder, draft->entry_class ? 'V' : type);
    draft->model = alone;
}
