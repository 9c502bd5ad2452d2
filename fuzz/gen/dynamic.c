/* Method handles, invokedynamic and dynamic constants. The library compiles adapters for each new shape of method type,
 * at the price of many whole cases, so the shapes here are few. */
#include "fuzz/gen/calls.h"
#include "fuzz/gen/library.h"
#include "fuzz/gen/objects.h"
#include "fuzz/gen/scenes.h"

/* A handle, and its type as a routine. */
typedef struct {
    const Symbol *symbol;
    Routine type;
} Handle;

static void aim_at_routine(Body *body, Handle *handle, const Routine *routine, ReferenceKind kind) {
    if (kind != REF_invokeStatic && kind != REF_newInvokeSpecial) add_parameter(&handle->type, routine->owner);
    for (int i = 0; i < routine->parameter_count; i++) add_parameter(&handle->type, routine->parameters[i]);
    handle->symbol = symbol_handle(body->code->arena, kind, routine_symbol(body->program, routine->owner, routine));
}

static void aim_at_method(Body *body, Handle *handle) {
    const Routine *routine = make_routine(body, handle->type.result, CHANCE(body, 97) ? 1 : 3);
    ReferenceKind kind = is_interface(routine->owner) ? REF_invokeInterface : REF_invokeVirtual;
    if (routine->owner == body->owner && CHANCE(body, 25)) kind = REF_invokeSpecial;
    aim_at_routine(body, handle, routine, routine->access & ACC_STATIC ? REF_invokeStatic : kind);
}

static void aim_at_field(Body *body, Handle *handle) {
    bool is_static = !body->program->family.count || CHANCE(body, 40), writes = CHANCE(body, 40);
    const Field *field = pick_field(body->program, handle->type.result, is_static);
    if (!is_static) add_parameter(&handle->type, field->owner);
    if (writes) add_parameter(&handle->type, field->type);
    if (writes) handle->type.result = &void_type;
    Arena *arena = body->code->arena;
    handle->symbol = symbol_handle(
        arena, REF_getField + is_static + 2 * writes,
        symbol_member(arena, CONSTANT_Fieldref, field->owner->name, field->name, field->type->descriptor));
}

static Handle pick_handle(Body *body) {
    Program *program = body->program;
    Handle handle = {.type.result = pick_type(program)};
    if (program->family.count && CHANCE(body, 15)) {
        handle.type.result = PICK_ITEM(body, program->family);
        aim_at_routine(body, &handle, handle.type.result->constructor, REF_newInvokeSpecial);
    } else {
        (allows(program, FEATURE_STATICS) && CHANCE(body, 25) ? aim_at_field : aim_at_method)(body, &handle);
    }
    describe_routine(program, &handle.type);
    return handle;
}

static void push_arguments(Body *body, const Routine *type) {
    for (int i = 0; i < type->parameter_count; i++) push_value(body, type->parameters[i]);
}

/* Adds a method that observes what `write` pushes, whose type that returns. */
static void add_observing_entry(Program *program, const Type *(*write)(Body *)) {
    Body body;
    open_repeated_entry(&body, program, digest_type(program), 15);
    body.held++;
    observe(&body, write(&body));
    push_leaf(&body, body.routine->result);
    close_scope(&body, (Scope){0});
    emit_result(&body);
}

/* invoke converts where invokeExact throws. */
static const Type *write_handle_call(Body *body) {
    Handle handle = pick_handle(body);
    bool converts = CHANCE(body, 10);
    if (converts) handle.type.result = pick_number_type(body->program);
    describe_routine(body->program, &handle.type);
    if (CHANCE(body, 25)) {
        emit_ldc(body->code, symbol_text(body->code->arena, CONSTANT_MethodType, handle.type.descriptor));
        emit_member(body->code, OP_invokevirtual, "java/lang/invoke/MethodType", "parameterCount", "()I");
        observe(body, &int_type);
    }
    if (CHANCE(body, 97))
        emit_ldc(body->code, handle.symbol);
    else
        emit(body->code, OP_aconst_null);
    push_arguments(body, &handle.type);
    const char *name = CHANCE(body, converts ? 70 : 20) ? "invoke" : "invokeExact";
    emit_member(body->code, CHANCE(body, 97) ? OP_invokevirtual : OP_invokestatic, HANDLE_CLASS, name,
                handle.type.descriptor);
    return handle.type.result;
}

void add_handle_call(Program *program) { add_observing_entry(program, write_handle_call); }

static const Symbol *static_handle(Arena *arena, const char *owner, const char *name, const char *descriptor) {
    return symbol_handle(arena, REF_invokeStatic, symbol_member(arena, CONSTANT_Methodref, owner, name, descriptor));
}

/* The first time, it runs the entry whose instruction is being linked. That links too, and ends first (JVMS 5.4.3). */
static void emit_reentry(Body *entry, Builder *code) {
    Program *program = entry->program;
    const char *entered = add_field(program, program->host, &int_type, true)->name;
    Label done = new_label(code);
    emit_member(code, OP_getstatic, program->host->name, entered, "I");
    emit_jump(code, OP_ifne, done);
    Label start = label_here(code);
    emit_int(code, 1);
    emit(code, OP_dup);
    emit_member(code, OP_putstatic, program->host->name, entered, "I");
    emit_symbol(code, OP_invokestatic, routine_symbol(program, program->host, entry->routine));
    emit_pop(code, entry->routine->result->letter);
    if (allows(program, FEATURE_EXCEPTIONS) && CHANCE(program, 70)) {
        emit_jump(code, OP_goto, done);
        Label handler = label_here(code);
        add_handler(code, start, handler, handler, NULL);
        emit(code, OP_pop);
    }
    bind_label(code, done);
}

/* Jumps over a throw, by the lowest bit of a local. */
static void emit_failure(Program *program, Builder *code, uint16_t local, Opcode jump) {
    static const char *const failures[] = {"java/lang/Error", "java/lang/LinkageError", "java/lang/RuntimeException"};
    Label fine = new_label(code);
    emit_load(code, 'I', local);
    emit_int(code, 1);
    emit(code, OP_iand);
    emit_jump(code, jump, fine);
    emit_plain_new(code, PICK(program, failures));
    emit(code, OP_athrow);
    bind_label(code, fine);
}

/* The method logs each call, so it shows how often a JVM links. Odd and even calls may fail in different ways: only a
 * LinkageError is remembered (JVMS 5.4.3). */
static Builder start_bootstrap(Body *entry, const char *descriptor, const Symbol **handle) {
    enum { TURN = 5 }; /* a local past the parameters */
    Program *program = entry->program;
    const char *name = fresh_name(program, 'b');
    Builder code = add_plain_method(program, program->host->klass, ACC_PRIVATE | ACC_STATIC, name, descriptor);
    *handle = static_handle(program->arena, program->host->name, name, descriptor);
    emit_int(&code, 1);
    emit_log(program, &code);
    emit_load_log(program, &code);
    emit_store(&code, 'I', TURN);
    bool reenters = CHANCE(program, 20), may_throw = allows(program, FEATURE_EXCEPTIONS);
    if (reenters) emit_reentry(entry, &code);
    if (may_throw && CHANCE(program, reenters ? 60 : 20)) emit_failure(program, &code, TURN, OP_ifeq);
    if (may_throw && reenters && CHANCE(program, 60)) emit_failure(program, &code, TURN, OP_ifne);
    return code;
}

static const Symbol *add_site_bootstrap(Body *entry) {
    Program *program = entry->program;
    const Symbol *handle;
    Builder code = start_bootstrap(entry, "(" LOOKUP_AND_NAME METHOD_TYPE HANDLE ")" CALL_SITE, &handle);
    const char *site = CHANCE(program, 85) ? "java/lang/invoke/ConstantCallSite" : "java/lang/invoke/MutableCallSite";
    if (CHANCE(program, 2)) {
        emit(&code, OP_aconst_null);
    } else {
        emit_class(&code, OP_new, site);
        emit(&code, OP_dup);
        emit(&code, OP_aload_3);
        emit_member(&code, OP_invokespecial, site, "<init>", "(" HANDLE ")V");
    }
    emit(&code, OP_areturn);
    return handle;
}

/* Two instructions that share a constant are two call sites. */
static const Type *write_own_site(Body *body) {
    Handle target = pick_handle(body);
    if (CHANCE(body, 3)) add_parameter(&target.type, &int_type);
    describe_routine(body->program, &target.type);
    const Symbol *site = symbol_dynamic(body->code->arena, CONSTANT_InvokeDynamic, "site", target.type.descriptor,
                                        add_site_bootstrap(body), &target.symbol, 1);
    for (int left = CHANCE(body, 15) ? 2 : 1; left > 0; left--) {
        push_arguments(body, &target.type);
        emit_symbol(body->code, OP_invokedynamic, site);
        if (left > 1) observe(body, target.type.result);
    }
    return target.type.result;
}

static const Type *write_lambda(Body *body) {
    Program *program = body->program;
    Arena *arena = program->arena;
    Routine *routine = new_routine(program, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, &int_type, 1);
    Routine capture = *routine;
    capture.result = &(Type){.letter = 'L', .descriptor = "Ljava/util/function/IntUnaryOperator;"};
    describe_routine(program, &capture);
    add_parameter(routine, &int_type);
    describe_routine(program, routine);
    Body lambda;
    body_open(&lambda, program, program->host, routine, 8);
    fill_body(&lambda);

    const Symbol *type = symbol_text(arena, CONSTANT_MethodType, "(I)I");
    const Symbol *arguments[] = {type, static_handle(arena, program->host->name, routine->name, routine->descriptor),
                                 type};
    const Symbol *bootstrap =
        static_handle(arena, "java/lang/invoke/LambdaMetafactory", "metafactory", LAMBDA_BOOTSTRAP);
    push_arguments(body, &capture);
    emit_symbol(body->code, OP_invokedynamic,
                symbol_dynamic(arena, CONSTANT_InvokeDynamic, "applyAsInt", capture.descriptor, bootstrap, arguments,
                               COUNT_OF(arguments)));
    push_value(body, &int_type);
    emit_member(body->code, OP_invokeinterface, "java/util/function/IntUnaryOperator", "applyAsInt", "(I)I");
    return &int_type;
}

static const Type *write_concatenation(Body *body) {
    static const Type *const parts[] = {&int_type, &char_type, &string_type};
    Arena *arena = body->code->arena;
    Routine type = {.result = &string_type};
    for (int i = 0; i < 2; i++) add_parameter(&type, PICK(body, parts));
    describe_routine(body->program, &type);
    push_arguments(body, &type);
    const Symbol *bootstrap =
        static_handle(arena, "java/lang/invoke/StringConcatFactory", "makeConcat", CONCAT_BOOTSTRAP);
    emit_symbol(body->code, OP_invokedynamic,
                symbol_dynamic(arena, CONSTANT_InvokeDynamic, "concat", type.descriptor, bootstrap, NULL, 0));
    return &string_type;
}

void add_dynamic_call(Program *program) {
    bool own = !allows(program, FEATURE_LIBRARY) || !allows(program, FEATURE_INTERFACES) || CHANCE(program, 94);
    add_observing_entry(program, own ? write_own_site : CHANCE(program, 50) ? write_lambda : write_concatenation);
}

/* The bootstrap method returns its argument, which is a constant or another dynamic one. It may declare a type that the
 * JVM has to convert from, or cannot. */
static const Symbol *make_dynamic_constant(Body *entry, const Type *type, int depth) {
    Program *program = entry->program;
    const Type *given = stack_type(type);
    if (CHANCE(program, 6)) given = pick_number_type(program);
    const Symbol *argument = depth < 2 && CHANCE(program, 20) ? make_dynamic_constant(entry, given, depth + 1)
                                                              : pick_constant(program, given);
    const Type *returned = is_narrow(type) && given == &int_type && CHANCE(program, 90) ? type : given;
    const Symbol *bootstrap;
    Builder code = start_bootstrap(entry,
                                   arena_format(program->arena, "(" LOOKUP_AND_NAME "Ljava/lang/Class;%s)%s",
                                                given->descriptor, returned->descriptor),
                                   &bootstrap);
    if (is_reference(given) && CHANCE(program, 30))
        emit(&code, OP_aconst_null);
    else
        emit_load(&code, given->letter, 3);
    /* No two calls give the same. */
    if (given == &int_type) {
        emit_load_log(program, &code);
        emit(&code, OP_iadd);
    }
    emit_return(&code, returned->letter);
    return symbol_dynamic(program->arena, CONSTANT_Dynamic, "constant", type->descriptor, bootstrap, &argument, 1);
}

/* Two instructions that share a dynamic constant resolve it once. */
static const Type *write_dynamic_constant(Body *body) {
    const Type *type = CHANCE(body, 40) ? &string_type : pick_primitive_type(body->program);
    const Symbol *constant = make_dynamic_constant(body, type, 0);
    if (CHANCE(body, 30)) {
        emit_ldc(body->code, constant);
        observe(body, type);
    }
    emit_ldc(body->code, constant);
    return type;
}

void add_dynamic_constant(Program *program) { add_observing_entry(program, write_dynamic_constant); }
