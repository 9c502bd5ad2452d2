/* Conditions, and the statements and values that branch forward. */
#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/numbers.h"

static bool compare_ints(Body *body, Label target) {
    Opcode opcode = (Opcode)BETWEEN(body, OP_ifeq, OP_if_icmple);
    push_operands(body, opcode);
    emit_jump(body->code, opcode, target);
    return true;
}

static bool compare_others(Body *body, Label target) {
    Opcode opcode = (Opcode)BETWEEN(body, OP_lcmp, OP_dcmpg);
    if (!primitive_type(body->program, *opcode_table[opcode].pops)) return false;
    push_operands(body, opcode);
    emit(body->code, opcode);
    emit_jump(body->code, (Opcode)BETWEEN(body, OP_ifeq, OP_ifle), target);
    return true;
}

/* The counter may be the other operand too, as it was before or after. */
static bool increment_and_compare(Body *body, Label target) {
    Variable *counter = pick_variable(body, &int_type, TO_WRITE);
    if (!counter) return false;
    Opcode opcode = (Opcode)BETWEEN(body, OP_ifeq, OP_if_icmple);
    bool limit_first = opcode >= OP_if_icmpeq && CHANCE(body, 35);
    if (limit_first) push_leaf(body, &int_type);
    emit_iinc(body->code, counter->slot, (int16_t)BETWEEN(body, -2, 2));
    counter->written = true;
    load_variable(body, counter);
    if (opcode >= OP_if_icmpeq && !limit_first) push_leaf(body, &int_type);
    emit_jump(body->code, opcode, target);
    return true;
}

/* A branch that others jump to between its operand and itself, so that the two must not be fused. */
static bool joined_condition(Body *body, Label target) {
    if (body->depth > 2) return false;
    Label join = new_label(body->code);
    push_leaf(body, &int_type);
    emit_condition(body, join);
    emit(body->code, OP_pop);
    push_value(body, &int_type);
    bind_label(body->code, join);
    emit_jump(body->code, (Opcode)BETWEEN(body, OP_ifeq, OP_ifle), target);
    return true;
}

static bool two_conditions(Body *body, Label target) {
    if (body->depth > 2) return false;
    Label past = new_label(body->code);
    emit_condition(body, CHANCE(body, 50) ? past : target);
    emit_condition(body, target);
    bind_label(body->code, past);
    return true;
}

static bool conditional_value(Body *body, const Type *type) {
    Label other = new_label(body->code), end = new_label(body->code);
    emit_condition(body, other);
    push_value(body, type);
    emit_jump(body->code, OP_goto, end);
    bind_label(body->code, other);
    push_value(body, type);
    bind_label(body->code, end);
    return true;
}

/* The value stays on the stack across the branch, and one path changes it. */
static bool adjusted_value(Body *body, const Type *type) {
    Label end = new_label(body->code);
    push_value(body, type);
    emit_condition(body, end);
    push_value(body, type);
    emit(body->code, pick_safe_operator(body, type));
    bind_label(body->code, end);
    return true;
}

/* Two references of any types meet, above a number, and a verifier has to find what they have in common. */
static bool mixed_references(Body *body) {
    const Type *below = pick_number_type(body->program);
    const Type *one = pick_reference_type(body->program), *another = pick_reference_type(body->program);
    Label other = new_label(body->code), end = new_label(body->code);
    push_leaf(body, below);
    emit_condition(body, other);
    push_leaf(body, one);
    emit_jump(body->code, OP_goto, end);
    bind_label(body->code, other);
    push_leaf(body, another);
    bind_label(body->code, end);
    bool are_arrays = one->element && another->element && is_reference(one->element) && is_reference(another->element);
    observe(body, are_arrays                    ? array_of(body->program, &object_type)
                  : is_assignable(one, another) ? another
                                                : &object_type);
    observe(body, below);
    return true;
}

static bool if_statement(Body *body) {
    Label other = new_label(body->code), end = new_label(body->code);
    bool has_else = CHANCE(body, 45);
    emit_condition(body, other);
    emit_block(body, 2);
    if (has_else) emit_jump(body->code, OP_goto, end);
    bind_label(body->code, other);
    if (has_else) emit_block(body, 2);
    bind_label(body->code, end);
    return true;
}

/* The blocks stand in the opposite of the order in which they run, so a jump goes back though nothing loops. */
static bool blocks_out_of_order(Body *body) {
    Label first = new_label(body->code), end = new_label(body->code);
    emit_jump(body->code, OP_goto, first);
    Label second = label_here(body->code);
    emit_block(body, 1);
    emit_jump(body->code, OP_goto, end);
    bind_label(body->code, first);
    emit_block(body, 1);
    if (CHANCE(body, 50))
        emit_condition(body, second);
    else
        emit_jump(body->code, OP_goto, second);
    bind_label(body->code, end);
    return true;
}

static bool jump_out(Body *body) {
    const Exit *exit = body->exit;
    while (exit && exit->outer && CHANCE(body, 50)) exit = exit->outer;
    if (!exit || exit->held != body->held) return false;
    emit_condition(body, exit->label);
    return true;
}

/* Whatever else is on the stack is left behind. */
static bool early_return(Body *body) {
    if (body->confined || body->nesting < 2) return false;
    Label past = new_label(body->code);
    emit_condition(body, past);
    if (body->routine->result != &void_type) push_leaf(body, body->routine->result);
    emit_result(body);
    bind_label(body->code, past);
    return true;
}

enum { MOST_CASES = 24, MOST_ARMS = 3 };

/* Fills in rising keys, and returns how many. */
static int choose_keys(Body *body, Opcode opcode, SwitchCase cases[MOST_CASES]) {
    int count = BETWEEN(body, opcode == OP_tableswitch, CHANCE(body, 10) ? MOST_CASES : 4);
    int64_t key = CHANCE(body, 50) ? BETWEEN(body, -3, 2) : (int32_t)hard_number(body->random, 'I');
    for (int i = 0; i < count; i++) {
        if (key > INT32_MAX) return i;
        cases[i].key = (int32_t)key;
        key += opcode == OP_tableswitch ? 1 : CHANCE(body, 70) ? BETWEEN(body, 1, 3) : 1LL << BETWEEN(body, 2, 31);
    }
    return count;
}

static void push_key(Body *body, const SwitchCase *cases, int count) {
    if (!count || CHANCE(body, 25)) {
        push_value(body, &int_type);
        return;
    }
    uint32_t key = (uint32_t)cases[BETWEEN(body, 0, count - 1)].key;
    if (CHANCE(body, 40)) {
        push_numbers(body, "I", &(uint64_t){key + (uint32_t)BETWEEN(body, -1, 1)});
        return;
    }
    push_value(body, &int_type);
    emit_int(body->code, 3);
    emit(body->code, OP_iand);
    emit_int(body->code, (int32_t)(key - 1));
    emit(body->code, OP_iadd);
}

/* Arms are values of `type`, or statements, which may fall through, where it is NULL. */
static bool switch_value(Body *body, const Type *type) {
    Opcode opcode = CHANCE(body, 50) ? OP_tableswitch : OP_lookupswitch;
    SwitchCase cases[MOST_CASES];
    Label arms[MOST_ARMS], end = new_label(body->code);
    int count = choose_keys(body, opcode, cases), arm_count = count < 2 ? count + 1 : BETWEEN(body, 2, MOST_ARMS);
    for (int i = 0; i < arm_count; i++) arms[i] = new_label(body->code);
    int turn = BETWEEN(body, 0, arm_count - 1);
    for (int i = 0; i < count; i++) cases[i].target = arms[(turn + 1 + i) % arm_count];
    push_key(body, cases, count);
    Insn *insn = emit_switch(body->code, opcode, arms[turn], cases, (uint32_t)count);
    /* Before version 51 the padding has to be 0. */
    if (body->program->version >= 51 && CHANCE(body, 20)) insn->value = BETWEEN(body, 1, 255);
    for (int i = 0; i < arm_count; i++) {
        bind_label(body->code, arms[i]);
        if (type)
            push_leaf(body, type);
        else
            emit_block(body, 1);
        if (i + 1 < arm_count && (type || CHANCE(body, 70))) emit_jump(body->code, OP_goto, end);
    }
    bind_label(body->code, end);
    return true;
}

static bool switch_statement(Body *body) { return switch_value(body, NULL); }

/* Loops and handlers ask for conditions too, so those need no feature. */
const Construct branch_constructs[] = {
    {30, .condition = compare_ints},
    {24, .condition = compare_others},
    {5, .condition = increment_and_compare},
    {2, .condition = joined_condition},
    {3, .condition = two_conditions},
    {7, NEEDS(BRANCHES), .value = conditional_value, .gives = "IJFDA"},
    {4, NEEDS(BRANCHES), .value = adjusted_value, .gives = "IJFD"},
    {14, NEEDS(BRANCHES), .statement = if_statement},
    {3, NEEDS(BRANCHES) | NEEDS(ARRAYS), .statement = mixed_references},
    {2, NEEDS(BRANCHES), .statement = blocks_out_of_order},
    {8, NEEDS(BRANCHES), .statement = jump_out},
    {2, NEEDS(BRANCHES), .statement = early_return},
    {4, NEEDS(SWITCHES), .value = switch_value, .gives = "IJFDA"},
    {7, NEEDS(SWITCHES), .statement = switch_statement},
    {0},
};
