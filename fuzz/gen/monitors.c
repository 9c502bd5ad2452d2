/* Monitors that are entered and left in pairs. */
#include "fuzz/gen/exceptions.h"

static void emit_monitor_exit(Body *body, uint16_t lock) {
    emit_load(body->code, 'L', lock);
    emit(body->code, OP_monitorexit);
}

static bool synchronized_block(Body *body) {
    if (body->held) return false;
    Scope scope = open_scope(body);
    uint16_t lock = reserve_slot(body, &object_type);
    push_target(body, pick_reference_type(body->program));
    emit(body->code, OP_dup);
    emit_store(body->code, 'L', lock);
    emit(body->code, OP_monitorenter);
    Label start = label_here(body->code), past = new_label(body->code);
    emit_confined_block(body, 1);
    Label end = label_here(body->code);
    emit_monitor_exit(body, lock);
    if (allows(body->program, FEATURE_EXCEPTIONS)) {
        emit_jump(body->code, OP_goto, past);
        add_handler(body->code, start, end, label_here(body->code), NULL);
        emit_monitor_exit(body, lock);
        emit(body->code, OP_athrow);
        bind_label(body->code, past);
    }
    close_scope(body, scope);
    return true;
}

const Construct monitor_constructs[] = {
    {10, NEEDS(MONITORS), .statement = synchronized_block},
    {0},
};
