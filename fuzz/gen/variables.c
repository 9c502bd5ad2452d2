/* Locals: above all, ones that are written while an older value of theirs is still on the stack. */
#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/numbers.h"

static bool declaration(Body *body) {
    const Type *type = pick_local_type(body->program);
    push_value(body, type);
    declare(body, type);
    return true;
}

static Variable *pick_writable(Body *body) {
    if (!body->variable_count) return NULL;
    Variable *variable = &body->variables[BETWEEN(body, 0, body->variable_count - 1)];
    return variable->fixed ? NULL : variable;
}

static void emit_increment(Body *body, Variable *variable) {
    static const int16_t steps[] = {1, 1, -1, -1, 0, 2, INT8_MAX, INT8_MIN};
    int16_t step = PICK(body, steps);
    if (uses(body->program, FEATURE_WIDE) && CHANCE(body, 40)) step = (int16_t)hard_number(body->random, 'S');
    emit_iinc(body->code, variable->slot, step);
    variable->written = true;
}

static void emit_change(Body *body, Variable *variable) {
    if (variable->type == &int_type && CHANCE(body, 45)) {
        emit_increment(body, variable);
    } else {
        push_value(body, variable->type);
        store_variable(body, variable);
    }
}

/* The old value waits on the stack, and is observed after the store. */
static bool assignment(Body *body) {
    Variable *variable = pick_writable(body);
    if (!variable) return false;
    load_variable(body, variable);
    emit_change(body, variable);
    observe(body, variable->type);
    return true;
}

static bool compound_assignment(Body *body) {
    Variable *variable = pick_writable(body);
    if (!variable || is_reference(variable->type)) return false;
    bool on_left = CHANCE(body, 70);
    if (on_left) load_variable(body, variable);
    push_value(body, variable->type);
    if (!on_left) load_variable(body, variable);
    emit(body->code, pick_safe_operator(body, variable->type));
    store_variable(body, variable);
    return true;
}

static bool increment(Body *body) {
    Variable *variable = pick_variable(body, &int_type, TO_WRITE);
    if (variable) emit_increment(body, variable);
    return variable != NULL;
}

/* Loads several variables of one type, then stores them in another order. */
static bool rotation(Body *body) {
    Variable *variables[3] = {pick_writable(body)};
    if (!variables[0] || variables[0]->doubtful) return false;
    int count = BETWEEN(body, 2, 3);
    for (int i = 1; i < count; i++) {
        variables[i] = pick_variable(body, variables[0]->type, TO_WRITE);
        if (variables[i] == variables[i - 1] || variables[i]->doubtful) return false;
    }
    for (int i = 0; i < count; i++) load_variable(body, variables[i]);
    for (int i = 0; i < count; i++) store_variable(body, variables[i]);
    return true;
}

/* x, or x + 1, and then x after it has changed. */
static bool before_and_after(Body *body, const Type *type) {
    Variable *variable = pick_variable(body, type, TO_WRITE);
    if (!variable) return false;
    load_variable(body, variable);
    if (type == &int_type && CHANCE(body, 40)) {
        emit_int(body->code, BETWEEN(body, -1, 5));
        emit(body->code, OP_iadd);
    }
    emit_change(body, variable);
    load_variable(body, variable);
    emit(body->code, pick_safe_operator(body, type));
    return true;
}

static bool kept_in_passing(Body *body, const Type *type) {
    Variable *variable = pick_variable(body, type, TO_WRITE);
    if (!variable) return false;
    push_value(body, type);
    emit_dup(body->code, type->letter);
    store_variable(body, variable);
    return true;
}

static bool value_under_statements(Body *body, const Type *type) {
    if (!may_nest_statements(body)) return false;
    push_value(body, type);
    emit_block(body, 2);
    return true;
}

/* Puts a value of any type into one of the first slots, which may split a long. What they hold waits on the stack. */
static bool borrowed_slot(Body *body) {
    /* A handler, and the code after a subroutine, count on each slot's type. */
    if (body->guarded || body->confined) return false;
    const Type *type = CHANCE(body, 20) ? pick_reference_type(body->program) : pick_number_type(body->program);
    int slot = BETWEEN(body, 0, 3), end = slot + type_slots(type->letter), count = 0;
    Variable owners[MOST_VARIABLES + 1], saved[2];
    memcpy(owners, body->variables, (size_t)body->variable_count * sizeof *owners);
    owners[body->variable_count] = (Variable){.type = body->digest_type, .slot = body->digest_slot};
    int owned = 0;
    for (const Variable *owner = owners; owner <= owners + body->variable_count; owner++) {
        for (int at = owner->slot; at < owner->slot + type_slots(owner->type->letter); at++)
            owned += at >= slot && at < end;
        if (owner->slot < end && owner->slot + type_slots(owner->type->letter) > slot) saved[count++] = *owner;
    }
    /* A slot that is taken, but by no variable, is some construct's own. */
    if (owned < (end < body->next_slot ? end : body->next_slot) - slot) return false;

    Scope scope = open_scope(body);
    if (body->next_slot < end) body->next_slot = (uint16_t)end;
    uint16_t spare = reserve_slot(body, type);
    push_value(body, type);
    emit_store(body->code, type->letter, spare);
    for (int i = 0; i < count; i++) load_variable(body, &saved[i]);
    emit_load(body->code, type->letter, spare);
    emit_store(body->code, type->letter, (uint16_t)slot);
    emit_load(body->code, type->letter, (uint16_t)slot);
    emit_store(body->code, type->letter, spare);
    while (count > 0) store_variable(body, &saved[--count]);
    emit_load(body->code, type->letter, spare);
    observe(body, type);
    close_scope(body, scope);
    return true;
}

static bool no_operation(Body *body, const Type *type) {
    push_value(body, type);
    emit(body->code, OP_nop);
    return true;
}

const Construct variable_constructs[] = {
    {12, .statement = declaration},
    {6, .statement = assignment},
    {6, .statement = compound_assignment},
    {3, .statement = increment},
    {3, .statement = rotation},
    {10, NEEDS(SLOT_REUSE), .statement = borrowed_slot},
    {6, .value = before_and_after, .gives = "IJFD"},
    {4, .value = kept_in_passing, .gives = "IJFDA"},
    {3, .value = value_under_statements, .gives = "IJFDA"},
    {1, .value = no_operation, .gives = "IJFDA"},
    {0},
};
