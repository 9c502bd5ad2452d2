#include "fuzz/gen/family.h"

#include "fuzz/gen/objects.h"

/* A constructor makes no object, so that making one always ends. */
static void push_argument(Body *body, const Type *type) {
    const Variable *parameter = &body->variables[BETWEEN(body, 0, body->variable_count - 1)];
    if (parameter != body->variables && is_assignable(parameter->type, type))
        load_variable(body, parameter);
    else if (is_reference(type))
        emit(body->code, OP_aconst_null);
    else
        push_leaf(body, type);
}

static void emit_super_call(Body *body) {
    const Type *parent = body->owner->parent;
    emit(body->code, OP_aload_0);
    for (int i = 0; parent && i < parent->constructor->parameter_count; i++)
        push_argument(body, parent->constructor->parameters[i]);
    emit_member(body->code, OP_invokespecial, body->owner->klass->super_name, "<init>",
                parent ? parent->constructor->descriptor : "()V");
}

static void emit_field_stores(Body *body) {
    for (int i = 0; i < body->routine->parameter_count; i++) {
        const Field *field = add_field(body->program, body->owner, body->routine->parameters[i], false);
        LIST_PUSH(body->program->arena, body->program->fields, field);
        emit(body->code, OP_aload_0);
        if (CHANCE(body, 85))
            load_variable(body, &body->variables[i + 1]);
        else
            push_argument(body, field->type);
        emit_field_access(body, field, true);
    }
}

static void add_constructor(Program *program, Type *type) {
    Routine *constructor = ARENA_NEW(program->arena, Routine, 1);
    *constructor = (Routine){.owner = type, .result = &void_type, .access = ACC_PUBLIC, .name = "<init>"};
    constructor->parameter_count = BETWEEN(program, type == program->host, 2);
    for (int i = 0; i < constructor->parameter_count; i++) constructor->parameters[i] = pick_type(program);
    describe_routine(program, constructor);
    type->constructor = constructor;

    Body body;
    body_open(&body, program, type, constructor, 0);
    /* A class may set its own fields before the superclass's constructor has run (JVMS 4.10.1.9). */
    bool super_first = CHANCE(program, 80);
    if (super_first) emit_super_call(&body);
    emit_field_stores(&body);
    if (!super_first) emit_super_call(&body);
    emit(body.code, OP_return);
}

static void add_interface(Program *program) {
    program->interface = add_class(program, "", ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT, NULL);
    bool implemented = false;
    while (!implemented) {
        VEC_FOREACH (member, program->family) {
            if (!CHANCE(program, 50)) continue;
            (*member)->interface = program->interface;
            LIST_PUSH(program->arena, (*member)->klass->interfaces, program->interface->name);
            implemented = true;
        }
    }
}

void add_family(Program *program) {
    if (!uses(program, FEATURE_OBJECTS)) return;
    LIST_PUSH(program->arena, program->family, program->host);
    for (int left = uses(program, FEATURE_SUBCLASSES) ? BETWEEN(program, 1, 3) : 0; left > 0; left--) {
        Type *subclass = add_class(program, "", program->host->klass->access, PICK_ITEM(program, program->family));
        LIST_PUSH(program->arena, program->family, subclass);
    }
    if (uses(program, FEATURE_INTERFACES)) add_interface(program);
    VEC_FOREACH (member, program->family) add_constructor(program, *member);
}
