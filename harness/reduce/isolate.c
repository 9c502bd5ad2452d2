/* Replaces the whole case by its diverging instruction, run on the inputs that it had. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "vm/classfile/descriptor.h"

enum { LONGEST_ARRAY = 1 << 20 };

/* A shuffle does not look at an object, so a string can stand for it. */
static bool inputs_are_constants(const Insn *insn, const char *values) {
    uint32_t slots = 0;
    for (ProbedValue value; next_value(&values, &value); slots += type_slots(value.type))
        if (value.type == 'L' && !opcode_is_shuffle(insn->opcode)) return false;
    return slots == insn_pops(insn);
}

static void emit_input(Builder *builder, const ProbedValue *value) {
    if (value->type == 'S' || value->type == 'L')
        emit_string(builder, arena_string(builder->arena, value->text, value->length));
    else
        emit_bits(builder, value->type == 'N' ? 'L' : value->type, value->bits);
}

static void emit_inputs(Builder *builder, const char *values) {
    for (ProbedValue value; next_value(&values, &value);) emit_input(builder, &value);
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

/* Makes an array of the probed one's kind: as long as that, or of one element. Returns the elements' type, or 0. */
static char emit_array_like(Builder *builder, const ProbedValue *array, bool in_full) {
    static const char before_length[] = " of length ";
    const char *length = g_strstr_len(array->text, (gssize)array->length, before_length);
    if (array->type != 'L' || array->text[0] != '[' || !length) return 0;
    bool of_objects = type_is_reference(array->text[1]);
    emit_int(builder,
             in_full ? (int32_t)MIN(g_ascii_strtoull(length + strlen(before_length), NULL, 10), LONGEST_ARRAY) : 1);
    emit_new_array(builder, of_objects ? "L" OBJECT_CLASS ";" : arena_string(builder->arena, array->text + 1, 1));
    return of_objects ? 'L' : array->text[1];
}

/* The inputs are the array, the index and, if there is one, the element. A load is shown an array that holds it, and a
 * store's array is the result. */
static char emit_array_access(Draft *draft, Builder *builder, const Insn *insn, const char *values) {
    ProbedValue array, index, element;
    bool in_full = draft->variant == ISOLATE_IN_PLACE;
    char type = next_value(&values, &array) ? emit_array_like(builder, &array, in_full) : 0;
    if (!type) return 0;
    if (!next_value(&values, &index)) {
        emit_insn(builder, *insn);
        return 'I';
    }
    bool has_element = next_value(&values, &element);
    bool returns_array = insn_stores_element(insn) && !draft->entry_class;
    if (returns_array) emit(builder, OP_dup);
    emit_bits(builder, 'I', in_full ? index.bits : 0);
    if (has_element) {
        if (!returns_array) emit(builder, OP_dup2);
        emit_input(builder, &element);
        emit_array_store(builder, type);
    }
    if (returns_array) return 'L';
    emit_array_load(builder, type);
    return strchr("ZBCS", type) ? 'I' : type;
}

/* A program cannot show what main returns, so it gets a method to call. */
static char emit_returned(Draft *draft, Builder *builder, ClassModel *klass, const Insn *insn, const char *values) {
    char type = "IJFDL"[insn->opcode - OP_ireturn];
    if (!draft->entry_class) {
        emit_inputs(builder, values);
        return type;
    }
    const char *descriptor = descriptor_returning(&draft->arena, "()V", type);
    Builder callee = {&draft->arena,
                      model_add_method(&draft->arena, klass, PLAIN_MEMBER_FLAGS, "m0", descriptor)->code};
    emit_inputs(&callee, values);
    emit_return(&callee, type);
    emit_member(builder, OP_invokestatic, klass->name, "m0", descriptor);
    return type;
}

/* Of two handlers for one throw, the first ends the method normally and the second throws on. */
static char emit_handler_search(Builder *builder) {
    Label start = label_here(builder);
    emit_throw_null(builder);
    Label second = label_here(builder);
    emit(builder, OP_athrow);
    add_handler(builder, start, second, label_here(builder), NULL);
    add_handler(builder, start, second, second, NULL);
    return 'V';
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
static char emit_culprit(Draft *draft, Builder *builder, ClassModel *klass) {
    const Divergence *divergence = &draft->facts->divergence;
    const Insn *insn = site_insn(&draft->model, event_site(divergence, divergence->culprit));
    const char *inputs = divergence->culprit->values;
    if (divergence_is_handler_search(divergence)) return emit_handler_search(builder);
    if (draft->entry_class) emit_system_out(builder);
    if (insn_loads_element(insn) || insn_stores_element(insn) || insn->opcode == OP_arraylength)
        return emit_array_access(draft, builder, insn, inputs);
    if (insn->opcode >= OP_ireturn && insn->opcode <= OP_areturn && inputs_are_constants(insn, inputs))
        return emit_returned(draft, builder, klass, insn, inputs);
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
    char type = emit_culprit(draft, &builder, klass);
    if (!type) return;
    if (!draft->entry_class) {
        method->name = "m0";
        method->descriptor = descriptor_returning(&draft->arena, "()V", type);
    } else if (type != 'V') {
        emit_println(&builder, type);
    }
    emit_return(&builder, draft->entry_class ? 'V' : type);
    draft->model = alone;
}
