#include "fuzz/gen/calls.h"

#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/objects.h"

/* What one call site may cost, for each repeat that the program allows. */
enum { COST_PER_REPEAT = 12 };

Routine *new_routine(Program *program, uint16_t access, const Type *result, int most) {
    Routine *routine = ARENA_NEW(program->arena, Routine, 1);
    *routine = (Routine){.owner = program->host, .result = result, .access = access, .name = fresh_name(program, 'm')};
    routine->parameter_count = BETWEEN(program, most > 2, most);
    for (int i = 0; i < routine->parameter_count; i++) routine->parameters[i] = pick_type(program);
    describe_routine(program, routine);
    return routine;
}

static uint16_t pick_modifiers(Program *program) {
    uint16_t strict = program->version < 61 && CHANCE(program, 5) ? ACC_STRICT : 0;
    return strict | (uses(program, FEATURE_MONITORS) && CHANCE(program, 30) ? ACC_SYNCHRONIZED : 0);
}

void add_entry(Program *program, int size) {
    const Type *result = CHANCE(program, 70) && size > 20 ? digest_type(program) : pick_type(program);
    /* The driver describes objects by reflection, which is slow. */
    if (is_reference(result) && CHANCE(program, 70)) result = pick_primitive_type(program);
    Body body;
    body_open(&body, program, program->host,
              new_routine(program, ACC_PUBLIC | ACC_STATIC | pick_modifiers(program), result, 3), size);
    fill_body(&body);
}

void open_repeated_entry(Body *body, Program *program, const Type *result, int size) {
    Routine *routine = new_routine(program, ACC_PUBLIC | ACC_STATIC, result, 0);
    add_parameter(routine, &int_type);
    describe_routine(program, routine);
    body_open(body, program, program->host, routine, size);
    start_digest(body);
}

const Symbol *routine_symbol(Program *program, const Type *named, const Routine *routine) {
    return method_symbol(program, named, routine->name, routine->descriptor);
}

static void emit_invoke(Body *body, Opcode opcode, const Type *named, const Routine *routine) {
    emit_symbol(body->code, opcode, routine_symbol(body->program, named, routine));
}

static void load_parameters(Body *body) {
    for (int i = 0; i < body->variable_count; i++) load_variable(body, &body->variables[i]);
}

/* The methods that an interpreter may inline: a getter or a setter. */
static bool write_trivial(Body *body) {
    const Routine *routine = body->routine;
    bool is_static = routine->access & ACC_STATIC, sets = routine->result == &void_type;
    if (sets && !routine->parameter_count) return false;
    const Type *type = sets ? routine->parameters[0] : routine->result;
    /* A field may hold null, which no result does. */
    if (is_reference(type) && !sets) return false;
    if (is_static && !uses(body->program, FEATURE_STATICS)) return false;
    const Field *field = pick_field(body->program, is_narrow(type) && CHANCE(body, 30) ? &int_type : type, is_static);
    if (!is_static && !is_assignable(body->owner, field->owner)) return false;
    if (field->type != type && !uses(body->program, FEATURE_NARROWING)) return false;
    if (!is_static) emit(body->code, OP_aload_0);
    if (sets) load_variable(body, &body->variables[!is_static]);
    emit_field_access(body, field, sets);
    emit_result(body);
    return true;
}

static void write_method(Body *caller, Routine *routine, const Type *owner, bool overrides) {
    Program *program = caller->program;
    Body body;
    body_open(&body, program, owner, routine, CHANCE(program, 65) ? BETWEEN(program, 0, 10) : BETWEEN(program, 20, 35));
    body.repeats = caller->repeats;
    /* A caller's handler covers this method too. */
    body.guarded = caller->guarded;
    if (overrides && CHANCE(program, 30)) {
        load_parameters(&body);
        emit_invoke(&body, OP_invokespecial, owner->parent, routine);
        if (!is_reference(routine->result) && routine->result != &void_type)
            emit(body.code, typed_opcode(OP_ineg, routine->result));
        emit_result(&body);
    } else if (!CHANCE(program, 30) || !write_trivial(&body)) {
        fill_body(&body);
    }
    routine->cost += 1 + body.cost / caller->repeats;
}

static void write_overriders(Body *caller, Routine *routine, bool has_default) {
    VEC_FOREACH (member, caller->program->family) {
        if (*member == routine->owner || !is_assignable(*member, routine->owner)) continue;
        bool inherits = (*member)->parent && is_assignable((*member)->parent, routine->owner);
        if (!(inherits || has_default) || CHANCE(caller, 65)) write_method(caller, routine, *member, inherits);
    }
}

static void write_interface_routine(Body *caller, Routine *routine) {
    Program *program = caller->program;
    routine->owner = program->interface;
    routine->access = ACC_PUBLIC;
    bool has_default = program->version >= 52 && CHANCE(program, 50);
    if (has_default)
        write_method(caller, routine, routine->owner, false);
    else
        model_add_method(program->arena, routine->owner->klass, ACC_PUBLIC | ACC_ABSTRACT, routine->name,
                         routine->descriptor);
    write_overriders(caller, routine, has_default);
}

const Routine *make_routine(Body *caller, const Type *result, int most) {
    static const uint16_t instance_flags[] = {ACC_PUBLIC, ACC_PUBLIC, 0, ACC_PROTECTED, ACC_FINAL, ACC_PRIVATE};
    Program *program = caller->program;
    program->spare_routines--;
    bool is_static = !program->family.count || CHANCE(program, 20);
    uint16_t access = is_static ? ACC_STATIC | (CHANCE(program, 30) ? ACC_PRIVATE : 0) : PICK(program, instance_flags);
    Routine *routine = new_routine(program, access | pick_modifiers(program), result, most);
    if (program->interface && CHANCE(program, 70)) {
        write_interface_routine(caller, routine);
    } else {
        if (access & ACC_PRIVATE && !is_interface(caller->owner))
            routine->owner = caller->owner;
        else if (access & ACC_PRIVATE)
            routine->access &= ~ACC_PRIVATE;
        else if (program->family.count && CHANCE(program, 25))
            routine->owner = PICK_ITEM(program, program->family);
        write_method(caller, routine, routine->owner, false);
        if (!(access & (ACC_STATIC | ACC_FINAL | ACC_PRIVATE))) write_overriders(caller, routine, false);
    }
    LIST_PUSH(program->arena, program->routines, routine);
    return routine;
}

static bool can_call(const Body *body, const Routine *routine, const Type *result) {
    if (routine->access & ACC_PRIVATE && routine->owner != body->owner) return false;
    if (!may_repeat(body, 1 + routine->cost / COST_PER_REPEAT)) return false;
    return !result || result == stack_type(routine->result);
}

/* `result` is NULL where any will do. Returns NULL if there is none, and no room for another. */
static const Routine *pick_routine(Body *body, const Type *result) {
    Program *program = body->program;
    VEC_FOREACH (routine, program->routines)
        if (can_call(body, *routine, result) && CHANCE(body, 60)) return *routine;
    if (program->spare_routines <= 0) return NULL;
    int most = CHANCE(program, 5) ? MOST_PARAMETERS : BETWEEN(program, 0, 4);
    if (!result) return make_routine(body, CHANCE(body, 25) ? &void_type : pick_type(program), most);
    const Type *narrow = pick_primitive_type(program);
    return make_routine(body, result == &int_type && is_narrow(narrow) ? narrow : result, most);
}

/* The receiver, if there is one, is on the stack, and is of the class `named`. */
static void emit_call(Body *body, const Routine *routine, const Type *named) {
    body->depth++;
    for (int i = 0; i < routine->parameter_count; i++)
        (is_reference(routine->parameters[i]) ? push_value : push_any)(body, routine->parameters[i]);
    body->depth--;
    body->cost += body->repeats * routine->cost;
    Opcode opcode = is_interface(named) ? OP_invokeinterface : OP_invokevirtual;
    if (routine->access & ACC_PRIVATE && CHANCE(body, 60)) opcode = OP_invokespecial;
    emit_invoke(body, routine->access & ACC_STATIC ? OP_invokestatic : opcode, named, routine);
}

static const Routine *push_call(Body *body, const Type *result) {
    const Routine *routine = pick_routine(body, result);
    if (!routine) return NULL;
    /* The call may name a class that only inherits the method. */
    const Type *named = body->program->family.count ? PICK_ITEM(body, body->program->family) : routine->owner;
    if (!is_assignable(named, routine->owner) || routine->access & ACC_PRIVATE || CHANCE(body, 65))
        named = routine->owner;
    if (!(routine->access & ACC_STATIC)) push_target(body, named);
    emit_call(body, routine, named);
    return routine;
}

static bool call_value(Body *body, const Type *type) { return push_call(body, type) != NULL; }

static bool call_statement(Body *body) {
    const Routine *routine = push_call(body, NULL);
    if (routine) observe(body, routine->result);
    return routine != NULL;
}

/* One call site meets a run of receivers of different classes, some of them again. */
static bool polymorphic_site(Body *body) {
    int count = BETWEEN(body, 2, 5);
    const Routine *routine = may_repeat(body, count) && !body->held ? pick_routine(body, NULL) : NULL;
    if (!routine || routine->access & ACC_STATIC) return false;
    Scope scope = open_scope(body);
    uint16_t receivers = reserve_slot(body, &object_type), left = reserve_slot(body, &int_type);
    emit_int(body->code, count);
    emit(body->code, OP_dup);
    emit_store(body->code, 'I', left);
    emit_new_array(body->code, routine->owner->descriptor);
    for (int i = 0; i < count; i++) {
        emit(body->code, OP_dup);
        emit_int(body->code, i);
        (CHANCE(body, 75) ? push_new_object : push_target)(body, routine->owner);
        emit(body->code, OP_aastore);
    }
    emit_store(body->code, 'L', receivers);
    Label top = label_here(body->code);
    body->repeats *= count;
    emit_iinc(body->code, left, -1);
    emit_load(body->code, 'L', receivers);
    emit_load(body->code, 'I', left);
    emit(body->code, OP_aaload);
    emit_call(body, routine, routine->owner);
    observe(body, routine->result);
    body->repeats /= count;
    emit_load(body->code, 'I', left);
    emit_jump(body->code, OP_ifgt, top);
    close_scope(body, scope);
    return true;
}

/* f(n, x) calls f(n - 1, y) with a value waiting on the stack. It masks n itself, and so ends on any arguments. */
static void write_recursive(Body *caller, Routine *routine, int deepest) {
    const Type *type = routine->result;
    Body body;
    body_open(&body, caller->program, routine->owner, routine, 25);
    body.repeats = caller->repeats * (deepest + 1);
    body.variables[0].fixed = true;
    Label bottom = new_label(body.code);
    push_value(&body, type);
    emit(body.code, OP_iload_0);
    emit_int(body.code, deepest);
    emit(body.code, OP_iand);
    emit_jump(body.code, OP_ifeq, bottom);
    emit(body.code, OP_iload_0);
    emit_int(body.code, 1);
    emit(body.code, OP_isub);
    push_value(&body, type);
    emit_invoke(&body, OP_invokestatic, routine->owner, routine);
    emit(body.code, pick_safe_operator(&body, type));
    bind_label(body.code, bottom);
    emit_result(&body);
    routine->cost = deepest + body.cost / caller->repeats;
}

static bool recursion(Body *body, const Type *type) {
    Program *program = body->program;
    int deepest = (2 << BETWEEN(body, 1, 3)) - 1;
    if (program->spare_routines <= 0 || !may_repeat(body, deepest + 1)) return false;
    program->spare_routines--;
    Routine *routine = new_routine(program, ACC_STATIC | pick_modifiers(program), type, 0);
    add_parameter(routine, &int_type);
    add_parameter(routine, type);
    describe_routine(program, routine);
    write_recursive(body, routine, deepest);
    emit_call(body, routine, routine->owner);
    return true;
}

const Construct call_constructs[] = {
    {14, NEEDS(CALLS), .value = call_value, .gives = "IJFDA"},
    {12, NEEDS(CALLS), .statement = call_statement},
    {2, NEEDS(CALLS), .value = recursion, .gives = "IJFD"},
    {24, NEEDS(CALLS) | NEEDS(INTERFACES), .statement = call_statement},
    {20, NEEDS(CALLS) | NEEDS(SUBCLASSES) | NEEDS(ARRAYS), .statement = polymorphic_site},
    {0},
};
