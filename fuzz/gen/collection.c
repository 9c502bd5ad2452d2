/* Collections in the midst of a method, where the JVM has to know which slots hold references, and finalizers. */
#include "fuzz/gen/constructs.h"
#include "fuzz/gen/scenes.h"

#define COLLECTOR "collect"

/* Each costs as much as dozens of cases. */
enum { MOST_COLLECTIONS = 3 };
/* Longer than a case may take, so that a busy machine makes no difference in results. */
enum { PATIENCE_MILLISECONDS = 3000 };
enum { FINALIZED = 12345 };

static bool collection(Body *body) {
    emit_member(body->code, OP_invokestatic, body->program->host->name, COLLECTOR, "()V");
    return true;
}

static bool value_across_collection(Body *body, const Type *type) {
    push_value(body, type);
    return collection(body);
}

const Construct collection_constructs[] = {
    {12, NEEDS(COLLECTION), .statement = collection},
    {12, NEEDS(COLLECTION), .value = value_across_collection, .gives = "IJFDA"},
    {0},
};

static void emit_collection(Builder *code) { emit_member(code, OP_invokestatic, "java/lang/System", "gc", "()V"); }

static void add_collector(Program *program) {
    const char *host = program->host->name, *count = add_hidden_static(program, "I");
    Builder code = add_plain_method(program, program->host->klass, ACC_STATIC, COLLECTOR, "()V");
    Label done = new_label(&code);
    emit_member(&code, OP_getstatic, host, count, "I");
    emit_int(&code, 1);
    emit(&code, OP_iadd);
    emit(&code, OP_dup);
    emit_member(&code, OP_putstatic, host, count, "I");
    emit_int(&code, MOST_COLLECTIONS);
    emit_jump(&code, OP_if_icmpgt, done);
    emit_collection(&code);
    bind_label(&code, done);
    emit(&code, OP_return);
}

/* It sets the flag and wakes the waiter, under the host's lock. */
static void declare_finalizer(Program *program, ClassModel *klass, const char *flag) {
    const char *host = program->host->name, *name = fresh_name(program, 'm');
    Builder code = add_plain_method(program, program->host->klass, ACC_STATIC | ACC_SYNCHRONIZED, name, "()V");
    emit_int(&code, FINALIZED);
    emit_member(&code, OP_putstatic, host, flag, "I");
    emit_ldc(&code, symbol_class(program->arena, host));
    emit_member(&code, OP_invokevirtual, OBJECT_CLASS, "notifyAll", "()V");
    emit(&code, OP_return);
    code = add_plain_method(program, klass, ACC_PROTECTED, "finalize", "()V");
    emit_member(&code, OP_invokestatic, host, name, "()V");
    emit(&code, OP_return);
}

/* A wait may end for no reason (JLS 17.2.1), and so there is a second. */
static void add_waiter(Program *program, const char *flag) {
    const char *host = program->host->name;
    Builder code = add_driven_method(program, program->host->klass, "()I");
    VEC_LAST(program->host->klass->methods)->access |= ACC_SYNCHRONIZED;
    Label done = new_label(&code);
    emit_collection(&code);
    for (int i = 0; i < 2; i++) {
        emit_member(&code, OP_getstatic, host, flag, "I");
        emit_jump(&code, OP_ifne, done);
        emit_ldc(&code, symbol_class(program->arena, host));
        emit_bits(&code, 'J', PATIENCE_MILLISECONDS);
        emit_member(&code, OP_invokevirtual, OBJECT_CLASS, "wait", "(J)V");
    }
    bind_label(&code, done);
    emit_member(&code, OP_getstatic, host, flag, "I");
    emit(&code, OP_ireturn);
}

/* One object is dropped, which is new or a clone, and has a finalizer of its own or inherits one. A superclass without
 * one has run its constructor before, which a JVM may have cut short then. */
static void add_finalization(Program *program) {
    const char *flag = add_hidden_static(program, "I");
    const Type *above = add_class(program, "", ACC_SUPER, NULL), *below = add_class(program, "", ACC_SUPER, above);
    bool inherits = CHANCE(program, 40);
    declare_finalizer(program, (inherits ? above : below)->klass, flag);
    add_plain_constructor(program, above->klass);
    add_plain_constructor(program, below->klass);
    Builder code = add_driven_method(program, program->host->klass, "()V");
    if (!inherits) emit_plain_new(&code, above->name);
    emit_plain_new(&code, below->name);
    if (CHANCE(program, 35)) {
        LIST_PUSH(program->arena, below->klass->interfaces, "java/lang/Cloneable");
        Builder copy = add_plain_method(program, below->klass, 0, "copy", "()" OBJECT);
        emit(&copy, OP_aload_0);
        emit_member(&copy, OP_invokespecial, OBJECT_CLASS, "clone", "()" OBJECT);
        emit(&copy, OP_areturn);
        emit(&code, OP_dup);
        emit_member(&code, OP_putstatic, program->host->name, add_hidden_static(program, OBJECT), OBJECT);
        emit_member(&code, OP_invokevirtual, below->name, "copy", "()" OBJECT);
    }
    emit(&code, OP_return);
    add_waiter(program, flag);
}

void add_collections(Program *program) {
    add_collector(program);
    /* A limit probe may get the finalizer's class refused, and the wait would then run to its end. */
    if (uses(program, FEATURE_LIMITS)) return;
    if (program->version >= 49 && allows_all(program, NEEDS(SUBCLASSES) | NEEDS(MONITORS) | NEEDS(LONGS)) &&
        CHANCE(program, 60))
        add_finalization(program);
}
