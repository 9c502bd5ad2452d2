/* Loops. Each ends because its counter is a variable that nothing else may write. */
#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/numbers.h"

/* 0 if no loop may stand here. Where hot loops are wanted, the outermost takes most of what is allowed. */
static int choose_trips(Body *body) {
    enum { HOT = 1000 };
    int spare = body->program->most_repeats / body->repeats;
    if (spare >= HOT) return BETWEEN(body, spare / 8, spare);
    int trips = CHANCE(body, 35) ? body->program->array_length : BETWEEN(body, 1, 6);
    return trips <= spare ? trips : 0;
}

static Variable *declare_counter(Body *body, const Type *type, uint64_t start) {
    emit_bits(body->code, type->letter, start);
    Variable *counter = declare(body, type);
    counter->fixed = true;
    counter->written = CHANCE(body, 25);
    return counter;
}

/* Statements in it may jump to its own end, and to `end`. */
static void emit_loop_body(Body *body, int trips, Label end) {
    Exit leave = {end, body->held, body->exit}, next = {new_label(body->code), body->held, &leave};
    body->exit = &next;
    body->repeats *= trips;
    emit_block(body, 3);
    body->repeats /= trips;
    body->exit = leave.outer;
    bind_label(body->code, next.label);
}

typedef struct {
    Variable *counter;
    const Variable *limit; /* or NULL, where it is a constant */
    int32_t last;          /* the counter's value that the test compares with */
    int16_t step;
    Opcode goes_on;
} Count;

static Count start_count(Body *body, int trips) {
    static const int16_t steps[] = {1, 1, 1, 1, -1, -1, 2, -3, 200};
    Count count = {.step = PICK(body, steps)};
    if (count.step > INT8_MAX && !uses(body->program, FEATURE_WIDE)) count.step = INT8_MAX;
    int64_t span = (int64_t)trips * count.step;
    int64_t start = CHANCE(body, 25) ? (int32_t)hard_number(body->random, 'I') : count.step > 0 ? 0 : -span;
    int64_t stop = start + span;
    /* Only a test for equality survives a counter that wraps round. */
    bool exact = stop != (int32_t)stop || CHANCE(body, 15), inclusive = !exact && CHANCE(body, 30);
    count.last = (int32_t)(inclusive ? stop - count.step : stop);
    if (count.step > 0)
        count.goes_on = inclusive ? OP_if_icmple : OP_if_icmplt;
    else
        count.goes_on = inclusive ? OP_if_icmpge : OP_if_icmpgt;
    if (exact) count.goes_on = OP_if_icmpne;
    if (CHANCE(body, 40)) count.limit = declare_counter(body, &int_type, (uint32_t)count.last);
    count.counter = declare_counter(body, &int_type, (uint32_t)start);
    if (start == 0 && count.step == 1) count.counter->bound = trips;
    return count;
}

static void emit_test(Body *body, const Count *count, bool going_on, Label target) {
    Opcode opcode = going_on ? count->goes_on : opposite_branch(count->goes_on);
    load_variable(body, count->counter);
    if (count->limit)
        load_variable(body, count->limit);
    else if (count->last != 0)
        emit_int(body->code, count->last);
    else
        opcode -= OP_if_icmpeq - OP_ifeq;
    emit_jump(body->code, opcode, target);
}

/* The test is at the top, as javac has it; or at the bottom, with or without a first jump to it. */
static bool counted_loop(Body *body) {
    int trips = choose_trips(body);
    if (!trips) return false;
    enum {
        AT_TOP,
        JUMP_TO_BOTTOM,
        AT_BOTTOM
    } shape = CHANCE(body, 50) ? AT_TOP : BETWEEN(body, JUMP_TO_BOTTOM, AT_BOTTOM);
    Scope scope = open_scope(body);
    Count count = start_count(body, trips);
    Label test = new_label(body->code), end = new_label(body->code);
    /* Now and then the loop is not entered at all. */
    if (shape != AT_BOTTOM && count.goes_on != OP_if_icmpne && CHANCE(body, 8)) {
        emit_int(body->code,
                 count.last + (count.goes_on == OP_if_icmple || count.goes_on == OP_if_icmpge) * count.step);
        store_variable(body, count.counter);
    }
    if (shape == JUMP_TO_BOTTOM) emit_jump(body->code, OP_goto, test);
    Label top = label_here(body->code);
    if (shape == AT_TOP) emit_test(body, &count, false, end);
    emit_loop_body(body, trips, end);
    emit_iinc(body->code, count.counter->slot, count.step);
    bind_label(body->code, test);
    if (shape == AT_TOP)
        emit_jump(body->code, OP_goto, top);
    else
        emit_test(body, &count, true, top);
    bind_label(body->code, end);
    close_scope(body, scope);
    return true;
}

/* The test at the top has an effect, and its operand is of any type. */
static bool countdown_loop(Body *body) {
    static const Opcode conversions[] = {OP_nop, OP_i2l, OP_i2f, OP_i2d};
    int trips = choose_trips(body);
    if (!trips) return false;
    const Type *type = pick_number_type(body->program);
    Opcode conversion = conversions[type_rank(type->letter)];
    Scope scope = open_scope(body);
    emit_int(body->code, trips);
    emit(body->code, conversion);
    Variable *counter = declare(body, type);
    counter->fixed = true;
    Label top = label_here(body->code), end = new_label(body->code);
    load_variable(body, counter);
    emit_int(body->code, 1);
    emit(body->code, conversion);
    emit(body->code, typed_opcode(OP_isub, type));
    emit_dup(body->code, type->letter);
    store_variable(body, counter);
    if (type != &int_type) {
        emit_bits(body->code, type->letter, 0);
        emit(body->code,
             type == &long_type ? OP_lcmp : (type == &float_type ? OP_fcmpl : OP_dcmpl) + BETWEEN(body, 0, 1));
    }
    emit_jump(body->code, OP_iflt, end);
    emit_loop_body(body, trips, end);
    emit_jump(body->code, OP_goto, top);
    bind_label(body->code, end);
    close_scope(body, scope);
    return true;
}

static bool loop_with_two_entries(Body *body) {
    int trips = choose_trips(body);
    if (!trips) return false;
    Scope scope = open_scope(body);
    Count count = start_count(body, trips);
    Label middle = new_label(body->code), end = new_label(body->code);
    emit_condition(body, middle);
    Label top = label_here(body->code);
    emit_loop_body(body, trips, end);
    bind_label(body->code, middle);
    emit_loop_body(body, trips, end);
    emit_iinc(body->code, count.counter->slot, count.step);
    emit_test(body, &count, true, top);
    bind_label(body->code, end);
    close_scope(body, scope);
    return true;
}

/* The running result goes round the loop on the operand stack. */
static bool folded_on_stack(Body *body, const Type *type) {
    int trips = may_nest_statements(body) ? choose_trips(body) : 0;
    if (!trips) return false;
    push_value(body, type);
    Scope scope = open_scope(body);
    Count count = start_count(body, trips);
    Label top = label_here(body->code);
    body->repeats *= trips;
    push_value(body, type);
    body->repeats /= trips;
    emit(body->code, pick_safe_operator(body, type));
    emit_iinc(body->code, count.counter->slot, count.step);
    emit_test(body, &count, true, top);
    close_scope(body, scope);
    return true;
}

/* The test reads the array's length each time, and throws if there is no array. */
static bool loop_over_array(Body *body) {
    enum { LONGEST_ARRAY = 10 };
    if (!may_repeat(body, LONGEST_ARRAY)) return false;
    const Type *type = pick_array_type(body->program);
    Scope scope = open_scope(body);
    push_target(body, type);
    Variable *array = declare(body, type), *index = declare_counter(body, &int_type, 0);
    array->fixed = true;
    Label top = label_here(body->code), end = new_label(body->code);
    load_variable(body, index);
    load_variable(body, array);
    emit(body->code, OP_arraylength);
    emit_jump(body->code, OP_if_icmpge, end);
    body->repeats *= LONGEST_ARRAY;
    bool stores = CHANCE(body, 50);
    load_variable(body, array);
    load_variable(body, index);
    if (stores) push_any(body, type->element);
    (stores ? emit_array_store : emit_array_load)(body->code, type->element->letter);
    if (!stores) observe(body, type->element);
    body->repeats /= LONGEST_ARRAY;
    emit_iinc(body->code, index->slot, 1);
    emit_jump(body->code, OP_goto, top);
    bind_label(body->code, end);
    close_scope(body, scope);
    return true;
}

const Construct loop_constructs[] = {
    {14, NEEDS(LOOPS), .statement = counted_loop},
    {3, NEEDS(LOOPS), .statement = countdown_loop},
    {4, NEEDS(LOOPS) | NEEDS(ARRAYS), .statement = loop_over_array},
    {7, NEEDS(LOOPS) | NEEDS(IRREDUCIBLE), .statement = loop_with_two_entries},
    {2, NEEDS(LOOPS), .value = folded_on_stack, .gives = "IJFD"},
    {0},
};
