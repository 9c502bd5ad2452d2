/* jsr and ret (JVMS 4.10.2.5). */
#include "fuzz/gen/exceptions.h"

enum { MOST_CALLS = 3 };

static uint16_t store_return_address(Body *body) {
    uint16_t slot = reserve_slot(body, &object_type);
    /* A return address may be shuffled like any other value. */
    bool copied = uses(body->program, FEATURE_SHUFFLES) && CHANCE(body, 15);
    if (copied) emit(body->code, OP_dup);
    emit_store(body->code, 'L', slot);
    if (copied) emit(body->code, OP_pop);
    return slot;
}

static void emit_subroutine(Body *body, Label entry, int calls) {
    Scope scope = open_scope(body);
    bind_label(body->code, entry);
    uint16_t address = store_return_address(body);
    emit_confined_block(body, calls);
    if (CHANCE(body, 12)) {
        /* An inner subroutine returns for the outer one. */
        Label inner = new_label(body->code);
        emit_jump(body->code, OP_jsr, inner);
        emit_local(body->code, OP_ret, address);
        bind_label(body->code, inner);
        store_return_address(body);
        observe_passing(body);
    }
    emit_local(body->code, OP_ret, address);
    close_scope(body, scope);
}

/* Each caller keeps a value of its own type in one slot, which the subroutine leaves alone. */
static bool shared_subroutine(Body *body) {
    int calls = BETWEEN(body, 1, MOST_CALLS);
    if (!may_repeat(body, calls)) return false;
    Scope scope = open_scope(body);
    uint16_t kept = reserve_slot(body, &long_type);
    Label entry = new_label(body->code), past = new_label(body->code);
    for (int i = 0; i < calls; i++) {
        const Type *type = CHANCE(body, 60) ? pick_local_type(body->program) : NULL;
        if (type) {
            push_leaf(body, type);
            emit_store(body->code, type->letter, kept);
        }
        emit_jump(body->code, OP_jsr, entry);
        if (type) emit_load(body->code, type->letter, kept);
        if (type) observe(body, type);
    }
    emit_jump(body->code, OP_goto, past);
    emit_subroutine(body, entry, calls);
    bind_label(body->code, past);
    close_scope(body, scope);
    return true;
}

/* As compilers once wrote it. */
static bool try_finally(Body *body) {
    if (!may_guard(body)) return false;
    Scope scope = open_scope(body);
    uint16_t pending = reserve_slot(body, &object_type);
    Label entry = new_label(body->code), past = new_label(body->code), start = label_here(body->code);
    emit_confined_block(body, 1);
    Label end = label_here(body->code);
    emit_jump(body->code, OP_jsr, entry);
    emit_jump(body->code, OP_goto, past);
    add_handler(body->code, start, end, label_here(body->code), NULL);
    emit_store(body->code, 'L', pending);
    emit_jump(body->code, OP_jsr, entry);
    emit_load(body->code, 'L', pending);
    emit(body->code, OP_athrow);
    emit_subroutine(body, entry, 1);
    bind_label(body->code, past);
    close_scope(body, scope);
    return true;
}

/* A jsr that serves as a goto: its subroutine never returns. */
static bool abandoned_subroutine(Body *body) {
    if (body->repeats > 1 || body->nesting > 1 || body->held) return false;
    Label entry = new_label(body->code);
    emit_jump(body->code, OP_jsr, entry);
    bind_label(body->code, entry);
    emit(body->code, OP_pop);
    return true;
}

const Construct subroutine_constructs[] = {
    {24, NEEDS(SUBROUTINES), .statement = shared_subroutine},
    {10, NEEDS(SUBROUTINES) | NEEDS(EXCEPTIONS), .statement = try_finally},
    {1, NEEDS(SUBROUTINES), .statement = abandoned_subroutine},
    {0},
};
