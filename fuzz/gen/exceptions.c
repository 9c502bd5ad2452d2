/* athrow and exception tables. */
#include "fuzz/gen/exceptions.h"

#include "fuzz/gen/arithmetic.h"

#define RUNTIME_EXCEPTION "java/lang/RuntimeException"

/* All that instructions throw, and two more that are no RuntimeException. */
static const char *const thrown_classes[] = {
    "java/lang/ArithmeticException",
    "java/lang/NullPointerException",
    "java/lang/ArrayIndexOutOfBoundsException",
    "java/lang/NegativeArraySizeException",
    "java/lang/ClassCastException",
    "java/lang/ArrayStoreException",
    "java/lang/IndexOutOfBoundsException",
    RUNTIME_EXCEPTION,
    "java/lang/Exception",
    "java/lang/Error",
};

static const char *const wide_catches[] = {NULL, "java/lang/Throwable", "java/lang/Exception", RUNTIME_EXCEPTION};

/* Throws for certain, though to a verifier the code may seem to go on. */
static void emit_throw(Body *body) {
    switch (BETWEEN(body, 0, 3)) {
    case 0:
        push_leaf(body, &int_type);
        push_numbers(body, "I", &(uint64_t){0});
        emit(body->code, CHANCE(body, 50) ? OP_idiv : OP_irem);
        emit(body->code, OP_pop);
        return;
    case 1: emit(body->code, OP_aconst_null); break;
    default:
        emit_plain_new(
            body->code,
            thrown_classes[random_below(body->random, COUNT_OF(thrown_classes) - (CHANCE(body, 85) ? 2 : 0))]);
    }
    emit(body->code, OP_athrow);
}

static bool conditional_throw(Body *body) {
    if (!take_risk(body)) return false;
    Label past = new_label(body->code);
    emit_condition(body, past);
    emit_throw(body);
    bind_label(body->code, past);
    return true;
}

/* Pops the exception. Which handler ran is observed too. */
static void observe_exception(Body *body) {
    if (CHANCE(body, 50)) {
        emit(body->code, OP_pop);
        observe_passing(body);
    } else {
        emit_class(body->code, OP_instanceof, PICK(body, thrown_classes));
        emit_int(body->code, BETWEEN(body, 6, 127));
        emit(body->code, OP_iadd);
        observe(body, &int_type);
    }
}

bool may_guard(const Body *body) { return !body->held && allows(body->program, FEATURE_EXCEPTIONS); }

Label open_guard(Body *body) {
    body->guarded++;
    return label_here(body->code);
}

void close_guard(Body *body, Label start) {
    body->guarded--;
    Label end = label_here(body->code), past = new_label(body->code);
    emit_jump(body->code, OP_goto, past);
    add_handler(body->code, start, end, label_here(body->code), RUNTIME_EXCEPTION);
    observe_exception(body);
    bind_label(body->code, past);
}

enum { MOST_PARTS = 3, MOST_ROWS = 3 };

static void emit_handler(Body *body) {
    if (body->guarded && CHANCE(body, 25)) {
        observe_passing(body);
        emit(body->code, OP_athrow);
        return;
    }
    observe_exception(body);
    if (CHANCE(body, 25)) emit_block(body, 1);
}

/* Rows cover any runs of the parts, so they overlap without nesting. One of them covers and catches nearly all. */
static bool try_statement(Body *body) {
    if (!may_guard(body)) return false;
    Label bounds[MOST_PARTS + 1] = {open_guard(body)}, past = new_label(body->code);
    int parts = BETWEEN(body, 1, MOST_PARTS), rows = BETWEEN(body, 1, MOST_ROWS), thrower = BETWEEN(body, 0, parts);
    for (int i = 0; i < parts; i++) {
        if (i != thrower || !conditional_throw(body)) emit_block(body, 2);
        bounds[i + 1] = label_here(body->code);
    }
    body->guarded--;
    int widest = CHANCE(body, 75) ? rows - 1 : BETWEEN(body, 0, rows - 1);
    Label handler = 0;
    for (int row = 0; row < rows; row++) {
        int first = row == widest ? 0 : BETWEEN(body, 0, parts - 1);
        int end = row == widest ? parts : BETWEEN(body, first + 1, parts);
        if (!handler || CHANCE(body, 85)) {
            emit_jump(body->code, OP_goto, past);
            handler = label_here(body->code);
            emit_handler(body);
        }
        const char *caught = row == widest || CHANCE(body, 35) ? PICK(body, wide_catches) : PICK(body, thrown_classes);
        add_handler(body->code, bounds[first], bounds[end], handler, caught);
    }
    bind_label(body->code, past);
    return true;
}

/* The handler must see the stores before the throw, and none of those after it. */
static bool store_around_throw(Body *body) {
    const Type *type = pick_number_type(body->program);
    Variable *variable = pick_variable(body, type, TO_WRITE);
    if (!variable || !may_guard(body)) return false;
    Label start = open_guard(body);
    load_variable(body, variable);
    push_leaf(body, type);
    emit(body->code, pick_safe_operator(body, type));
    bool store_first = CHANCE(body, 50);
    if (store_first) store_variable(body, variable);
    body->held++;
    if (!conditional_throw(body)) emit_block(body, 1);
    body->held--;
    if (!store_first) store_variable(body, variable);
    close_guard(body, start);
    return true;
}

/* The handler is within its own range, and is first entered by falling into it. */
static bool self_covering_handler(Body *body) {
    int trips = BETWEEN(body, 2, 3);
    if (!may_guard(body) || body->repeats > 1) return false;
    Scope scope = open_scope(body);
    uint16_t counter = reserve_slot(body, &int_type);
    emit_int(body->code, trips);
    emit_store(body->code, 'I', counter);
    emit(body->code, OP_aconst_null);
    Label handler = label_here(body->code), past = new_label(body->code);
    observe_exception(body);
    emit_iinc(body->code, counter, -1);
    emit_load(body->code, 'I', counter);
    emit_jump(body->code, OP_ifle, past);
    emit_throw(body);
    bind_label(body->code, past);
    add_handler(body->code, handler, past, handler, wide_catches[BETWEEN(body, 0, 1)]);
    close_scope(body, scope);
    return true;
}

const Construct exception_constructs[] = {
    {18, NEEDS(EXCEPTIONS), .statement = try_statement},
    {12, NEEDS(EXCEPTIONS), .statement = conditional_throw},
    {4, NEEDS(EXCEPTIONS), .statement = store_around_throw},
    {1, NEEDS(EXCEPTIONS), .statement = self_covering_handler},
    {0},
};
