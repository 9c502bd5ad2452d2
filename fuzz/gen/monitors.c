/* Monitors, entered and left in pairs or not. */
#include "fuzz/gen/constructs.h"
#include "fuzz/gen/scenes.h"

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

enum { LOCKS = 2 };

/* Enters and leaves the monitors of the objects in the first locals, in any order. */
static void emit_monitor_steps(Program *program, Builder *code, int held[LOCKS]) {
    for (int left = BETWEEN(program, 1, 4); left > 0; left--) {
        int lock = CHANCE(program, 30);
        bool enters = CHANCE(program, held[lock] > 0 ? 35 : 85);
        emit_load(code, 'L', (uint16_t)lock);
        emit(code, enters ? OP_monitorenter : OP_monitorexit);
        held[lock] += enters ? 1 : -1;
    }
}

/* The handler covers the return too, and leaves what monitors it takes to be held. */
static void emit_unbalanced(Program *program, Builder *code) {
    int held[LOCKS] = {0};
    Label start = label_here(code);
    emit_monitor_steps(program, code, held);
    bool throws = allows(program, FEATURE_EXCEPTIONS) && CHANCE(program, 25);
    emit(code, throws ? OP_aconst_null : OP_iconst_1);
    emit(code, throws ? OP_athrow : OP_ireturn);
    if (!allows(program, FEATURE_EXCEPTIONS) || CHANCE(program, 50)) return;
    Label handler = label_here(code);
    add_handler(code, start, handler, handler, NULL);
    for (int lock = 0; lock < LOCKS; lock++) {
        for (int left = held[lock]; left > 0; left--) {
            emit_load(code, 'L', (uint16_t)lock);
            emit(code, OP_monitorexit);
        }
    }
    emit(code, OP_iconst_2);
    emit(code, OP_ireturn);
}

/* The first lock may be the method's own, and the caller may hold it. */
void add_unbalanced_monitors(Program *program) {
    const char *host = program->host->name, *name = fresh_name(program, 'm'), *descriptor = "(" OBJECT OBJECT ")I";
    uint16_t access = ACC_PRIVATE | ACC_STATIC | (CHANCE(program, 25) ? ACC_SYNCHRONIZED : 0);
    Builder callee = add_plain_method(program, program->host->klass, access, name, descriptor);
    emit_unbalanced(program, &callee);

    Builder code = add_driven_method(program, program->host->klass, "()I");
    if (access & ACC_SYNCHRONIZED && program->version >= 49)
        emit_ldc(&code, symbol_class(program->arena, host));
    else
        emit_plain_new(&code, OBJECT_CLASS);
    emit(&code, OP_astore_0);
    bool caller_holds = CHANCE(program, 20);
    if (caller_holds) {
        emit(&code, OP_aload_0);
        emit(&code, OP_monitorenter);
    }
    emit(&code, OP_aload_0);
    if (CHANCE(program, 90))
        emit_plain_new(&code, OBJECT_CLASS);
    else
        emit(&code, OP_aconst_null);
    emit_member(&code, OP_invokestatic, host, name, descriptor);
    if (caller_holds) {
        emit(&code, OP_aload_0);
        emit(&code, OP_monitorexit);
    }
    emit(&code, OP_ireturn);
}
