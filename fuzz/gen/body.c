#include "fuzz/gen/body.h"

static Variable *add_variable(Body *body, const Type *type) {
    if (body->variable_count == MOST_VARIABLES) fatal("the generator has too many variables in scope");
    Variable *variable = &body->variables[body->variable_count++];
    *variable = (Variable){.type = stack_type(type), .slot = reserve_slot(body, type)};
    return variable;
}

void body_open(Body *body, Program *program, const Type *owner, const Routine *routine, int size) {
    *body =
        (Body){.program = program,
               .random = program->random,
               .code = &body->builder,
               .builder = add_plain_method(program, owner->klass, routine->access, routine->name, routine->descriptor),
               .owner = owner,
               .routine = routine,
               .size = (size_t)size,
               .repeats = 1};
    if (!(routine->access & ACC_STATIC)) add_variable(body, owner)->fixed = true;
    /* The driver passes null and short arrays. */
    bool driven = (routine->access & (ACC_PUBLIC | ACC_STATIC)) == (ACC_PUBLIC | ACC_STATIC);
    for (int i = 0; i < routine->parameter_count; i++)
        add_variable(body, routine->parameters[i])->doubtful = driven && is_reference(routine->parameters[i]);
}

const Type *digest_type(const Program *program) { return uses(program, FEATURE_LONGS) ? &long_type : &int_type; }

bool start_digest(Body *body) {
    const Type *type = digest_type(body->program);
    if (body->routine->result != type && !allows(body->program, FEATURE_STATICS)) return false;
    body->digest_type = type;
    body->digest_slot = reserve_slot(body, type);
    emit_bits(body->code, type->letter, 1);
    emit_store(body->code, type->letter, body->digest_slot);
    return true;
}

/* The int opcode, or the long one that follows it. */
static void emit_digest_operation(Body *body, Opcode opcode) {
    emit(body->code, opcode + (body->digest_type == &long_type));
}

/* Of the two values on the stack, the upper is an earlier digest. Either step can be undone, so no single wrong value
 * is lost; where the same one may come again, the multiplication keeps the two from cancelling. */
static void emit_mix(Body *body, bool repeated) {
    if (repeated) {
        emit_bits(body->code, body->digest_type->letter, 31);
        emit_digest_operation(body, OP_imul);
    }
    emit_digest_operation(body, OP_isub);
}

void emit_result(Body *body) {
    Program *program = body->program;
    const Type *type = body->digest_type, *result = body->routine->result;
    if (type) emit_load(body->code, type->letter, body->digest_slot);
    if (type && type == result) {
        emit_mix(body, false);
    } else if (type) {
        if (!program->digest) program->digest = add_field(program, program->host, type, true);
        emit_member(body->code, OP_getstatic, program->host->name, program->digest->name, type->descriptor);
        emit_mix(body, true);
        emit_member(body->code, OP_putstatic, program->host->name, program->digest->name, type->descriptor);
    }
    emit_return(body->code, result->letter);
}

Scope open_scope(const Body *body) { return (Scope){body->variable_count, body->next_slot}; }

void close_scope(Body *body, Scope scope) {
    while (body->variable_count > scope.variable_count) {
        const Variable *variable = &body->variables[--body->variable_count];
        if (variable->written && body->digest_type) {
            load_variable(body, variable);
            observe(body, variable->type);
        }
        if (!variable->start) continue;
        Label end = label_here(body->code);
        const char *name = fresh_name(body->program, 'v');
        VariableModel row = {variable->start, end, name, variable->type->descriptor, variable->slot, false};
        LIST_PUSH(body->code->arena, body->code->code->variables, row);
    }
    body->next_slot = scope.next_slot;
}

uint16_t reserve_slot(Body *body, const Type *type) {
    uint16_t slot = body->next_slot;
    body->next_slot += type_slots(type->letter);
    return slot;
}

Variable *declare(Body *body, const Type *type) {
    Variable *variable = add_variable(body, type);
    store_variable(body, variable);
    if (uses(body->program, FEATURE_DEBUG_TABLES)) variable->start = label_here(body->code);
    return variable;
}

static bool suits(const Variable *variable, const Type *type, VariableUse use) {
    if (use == TO_WRITE) return variable->type == type && !variable->fixed;
    return (use == TO_READ_ANY || !variable->doubtful) && is_assignable(variable->type, type);
}

Variable *pick_variable(Body *body, const Type *type, VariableUse use) {
    Variable *found[MOST_VARIABLES];
    size_t count = 0;
    for (int i = 0; i < body->variable_count; i++)
        if (suits(&body->variables[i], type, use)) found[count++] = &body->variables[i];
    return count ? found[random_below(body->random, count)] : NULL;
}

void load_variable(Body *body, const Variable *variable) {
    emit_load(body->code, variable->type->letter, variable->slot);
}

void store_variable(Body *body, Variable *variable) {
    emit_store(body->code, variable->type->letter, variable->slot);
    variable->written = true;
}

static const Field *instance_field_of(const Body *body, const Type *type) {
    const Field *chosen = NULL;
    size_t count = 0;
    VEC_FOREACH (field, body->program->fields) {
        if ((*field)->is_static || is_reference((*field)->type) || !is_assignable(type, (*field)->owner)) continue;
        if (random_below(body->random, ++count) == 0) chosen = *field;
    }
    return chosen;
}

/* Replaces a reference that is not null by a primitive that tells something of it, and returns that one's type. */
static const Type *look_inside(Body *body, const Type *type, const Field *field) {
    if (field)
        emit_member(body->code, OP_getfield, field->owner->name, field->name, field->type->descriptor);
    else if (type->element)
        emit(body->code, OP_arraylength);
    else
        emit_member(body->code, OP_invokevirtual, type->name, "hashCode", "()I");
    return field ? field->type : &int_type;
}

static void observe_reference(Body *body, const Type *type) {
    Program *program = body->program;
    bool library = allows(program, FEATURE_LIBRARY);
    const Field *field = type->klass ? instance_field_of(body, type) : NULL;
    if (library && type->element && !is_reference(type->element)) {
        const char *descriptor = arena_format(program->arena, "(%s)I", type->descriptor);
        emit_member(body->code, OP_invokestatic, "java/util/Arrays", "hashCode", descriptor);
        observe(body, &int_type);
    } else if (allows(program, FEATURE_BRANCHES) && (field || type->element || (library && type == &string_type))) {
        Label absent = new_label(body->code);
        emit(body->code, OP_dup);
        emit_jump(body->code, OP_ifnull, absent);
        observe(body, look_inside(body, type, field));
        emit(body->code, OP_aconst_null);
        bind_label(body->code, absent);
        emit(body->code, OP_pop);
    } else {
        emit_class(body->code, OP_instanceof, pick_reference_type(program)->name);
        observe(body, &int_type);
    }
}

void observe(Body *body, const Type *type) {
    Builder *code = body->code;
    if (is_reference(type)) {
        observe_reference(body, type);
        return;
    }
    if (type == &void_type) return;
    /* These two give all NaNs the same bits. */
    if (type == &float_type) emit_member(code, OP_invokestatic, "java/lang/Float", "floatToIntBits", "(F)I");
    if (type == &double_type) emit_member(code, OP_invokestatic, "java/lang/Double", "doubleToLongBits", "(D)J");
    if (type_slots(type->letter) < type_slots(body->digest_type->letter)) emit(code, OP_i2l);
    emit_load(code, body->digest_type->letter, body->digest_slot);
    emit_mix(body, body->repeats > 1 || CHANCE(body, 20));
    emit_store(code, body->digest_type->letter, body->digest_slot);
}

void observe_passing(Body *body) {
    int16_t mark = (int16_t)BETWEEN(body, 6, 127);
    if (body->digest_type == &int_type) {
        emit_iinc(body->code, body->digest_slot, mark);
    } else {
        emit_int(body->code, mark);
        observe(body, &int_type);
    }
}
