#include "fuzz/gen/objects.h"

#include "fuzz/gen/arithmetic.h"
#include "fuzz/gen/numbers.h"

const char *pick_text(Program *program) {
    /* In modified UTF-8: NUL, Latin-1, a character whose low byte is 'a', the last one, and half a surrogate pair. */
    static const char *const rare[] = {"\xc0\x80", "\xc3\xa9", "\xc3\xbf", "\xc5\xa1", "\xef\xbf\xbf", "\xed\xa0\x80"};
    static const char *const common[] = {"a", "a", "a", "b", "b", "A", " ", "1"};
    int length = BETWEEN(program, 0, CHANCE(program, 85) ? 4 : 40), rare_share = CHANCE(program, 35) ? 25 : 0;
    char *text = arena_alloc(program->arena, 3 * (size_t)length + 1), *end = text;
    while (length-- > 0) end = stpcpy(end, CHANCE(program, rare_share) ? PICK(program, rare) : PICK(program, common));
    return text;
}

static void push_instance(Body *body, const Type *type) {
    const Routine *constructor = type->constructor;
    emit_class(body->code, OP_new, type->name);
    bool copied_first = !uses(body->program, FEATURE_SHUFFLES) || constructor->parameter_count != 1 ||
                        type_slots(constructor->parameters[0]->letter) == 2 || CHANCE(body, 70);
    if (copied_first) emit(body->code, OP_dup);
    body->constructing++;
    body->depth++;
    for (int i = 0; i < constructor->parameter_count; i++) {
        /* A constructor may take objects of its own class. */
        if (is_reference(constructor->parameters[i]) && body->constructing > 1)
            emit(body->code, OP_aconst_null);
        else
            push_any(body, constructor->parameters[i]);
    }
    body->depth--;
    body->constructing--;
    if (!copied_first) {
        emit(body->code, OP_swap);
        emit(body->code, OP_dup_x1);
        emit(body->code, OP_swap);
    }
    emit_member(body->code, OP_invokespecial, type->name, "<init>", constructor->descriptor);
}

void push_new_object(Body *body, const Type *type) {
    Program *program = body->program;
    if (type == &object_type && CHANCE(body, 70)) type = pick_reference_type(program);
    if (type->element) {
        push_leaf(body, type);
    } else if (type == &string_type) {
        emit_string(body->code, pick_text(program));
    } else if (type == &object_type) {
        emit_plain_new(body->code, OBJECT_CLASS);
    } else {
        const Type *chosen = PICK_ITEM(body, program->family);
        while (!is_assignable(chosen, type)) chosen = PICK_ITEM(body, program->family);
        push_instance(body, chosen);
    }
}

void replace_null(Body *body, const Type *type) {
    Label present = new_label(body->code);
    emit(body->code, OP_dup);
    emit_jump(body->code, OP_ifnonnull, present);
    emit(body->code, OP_pop);
    push_leaf(body, type);
    bind_label(body->code, present);
}

const Symbol *pick_constant(Program *program, const Type *type) {
    static const ConstantTag tags[] = {CONSTANT_Integer, CONSTANT_Long, CONSTANT_Float, CONSTANT_Double};
    if (type == &string_type) return symbol_text(program->arena, CONSTANT_String, pick_text(program));
    return symbol_number(program->arena, tags[type_rank(type->letter)], hard_number(program->random, type->letter));
}

/* A ConstantValue, which is narrowed like a store, and is ignored on an instance field (JVMS 4.7.2). */
static void give_first_value(Program *program, const Field *field) {
    const Type *type = is_narrow(field->type) && uses(program, FEATURE_NARROWING) ? &int_type : field->type;
    if (is_reference(type) && type != &string_type) return;
    AttributeList *attributes = &VEC_LAST(field->owner->klass->fields)->attributes;
    attribute_add_symbol(program->arena, attributes, "ConstantValue", pick_constant(program, type));
}

const Field *pick_field(Program *program, const Type *type, bool is_static) {
    VEC_FOREACH (field, program->fields)
        if ((*field)->type == type && (*field)->is_static == is_static && CHANCE(program, 75)) return *field;
    const Type *owner = program->family.count ? PICK_ITEM(program, program->family) : program->host;
    const Field *field = add_field(program, owner, type, is_static);
    if (CHANCE(program, is_static ? 70 : 5)) give_first_value(program, field);
    LIST_PUSH(program->arena, program->fields, field);
    return field;
}

void emit_field_access(Body *body, const Field *field, bool writes) {
    Opcode opcode = (field->is_static ? OP_getstatic : OP_getfield) + writes;
    emit_member(body->code, opcode, field->owner->name, field->name, field->type->descriptor);
}

/* A field that is there already is more likely to hold something. */
static const Field *pick_readable(Body *body, const Type *type, bool is_static) {
    Program *program = body->program;
    for (int attempt = 0; attempt < 3 && program->fields.count; attempt++) {
        const Field *field = PICK_ITEM(body, program->fields);
        if (field->is_static == is_static && stack_type(field->type) == type) return field;
    }
    return is_static || CHANCE(body, 25) ? pick_field(program, type, is_static) : NULL;
}

static bool read_field(Body *body, const Type *type, bool is_static) {
    const Field *field = pick_readable(body, type, is_static);
    if (!field) return false;
    if (!is_static) push_target(body, field->owner);
    emit_field_access(body, field, false);
    if (is_reference(type)) replace_null(body, type);
    return true;
}

static bool read_static(Body *body, const Type *type) { return read_field(body, type, true); }
static bool read_instance(Body *body, const Type *type) { return read_field(body, type, false); }

/* The value before the store waits on the stack, and the one after it is read back. */
static bool write_field(Body *body, bool is_static) {
    const Field *field = pick_field(body->program, pick_type(body->program), is_static);
    Scope scope = open_scope(body);
    uint16_t object = reserve_slot(body, &object_type);
    if (!is_static) {
        push_target(body, field->owner);
        emit_store(body->code, 'L', object);
    }
    enum { BEFORE, WRITE, AFTER };
    int first = CHANCE(body, 30) ? BEFORE : WRITE;
    for (int step = first; step <= AFTER; step++) {
        if (!is_static) emit_load(body->code, 'L', object);
        if (step == WRITE) (is_reference(field->type) ? push_value : push_any)(body, field->type);
        emit_field_access(body, field, step == WRITE);
    }
    observe(body, field->type);
    if (first == BEFORE) observe(body, field->type);
    close_scope(body, scope);
    return true;
}

static bool write_static(Body *body) { return write_field(body, true); }
static bool write_instance(Body *body) { return write_field(body, false); }

static bool test_field(Body *body, Label target) {
    const Field *field = pick_readable(body, CHANCE(body, 50) ? &int_type : pick_reference_type(body->program), false);
    if (!field) return false;
    push_target(body, field->owner);
    emit_field_access(body, field, false);
    int opcode = is_reference(field->type) ? BETWEEN(body, OP_ifnull, OP_ifnonnull) : BETWEEN(body, OP_ifeq, OP_ifle);
    emit_jump(body->code, (Opcode)opcode, target);
    return true;
}

/* Arrays have three supertypes that are no arrays, and a string has two of them. */
static const char *pick_tested_class(Body *body) {
    static const char *const supertypes[] = {"java/lang/Cloneable", "java/io/Serializable", "java/lang/Comparable",
                                             "[Ljava/lang/Object;", "[Ljava/io/Serializable;"};
    return CHANCE(body, 20) ? PICK(body, supertypes) : pick_reference_type(body->program)->name;
}

static bool instance_of(Body *body, const Type *type) {
    push_any(body, pick_reference_type(body->program));
    emit_class(body->code, OP_instanceof, pick_tested_class(body));
    return true;
}

static bool test_class(Body *body, Label target) {
    instance_of(body, &int_type);
    emit_jump(body->code, (Opcode)BETWEEN(body, OP_ifeq, CHANCE(body, 80) ? OP_ifne : OP_ifle), target);
    return true;
}

static bool test_identity(Body *body, Label target) {
    static const Opcode tests[] = {OP_if_acmpeq, OP_if_acmpne, OP_ifnull, OP_ifnonnull};
    Opcode opcode = PICK(body, tests);
    const Type *type = pick_reference_type(body->program);
    push_any(body, type);
    if (opcode < OP_ifnull && CHANCE(body, 25))
        emit(body->code, OP_dup);
    else if (opcode < OP_ifnull)
        push_any(body, type);
    emit_jump(body->code, opcode, target);
    return true;
}

static bool cast(Body *body, const Type *type) {
    if (take_risk(body))
        push_any(body, pick_reference_type(body->program));
    else
        push_value(body, type);
    emit_class(body->code, OP_checkcast, type->name);
    return true;
}

static bool observe_cast(Body *body) {
    const Type *type = pick_reference_type(body->program);
    cast(body, type);
    observe(body, type);
    return true;
}

static bool class_constant(Body *body, const Type *type) {
    if (type != &object_type || body->program->version < 49) return false;
    emit_ldc(body->code, symbol_class(body->program->arena, pick_tested_class(body)));
    return true;
}

const Construct object_constructs[] = {
    {8, NEEDS(STATICS), .value = read_static, .gives = "IJFDA"},
    {10, NEEDS(STATICS), .statement = write_static},
    {14, NEEDS(OBJECTS), .value = read_instance, .gives = "IJFDA"},
    {14, NEEDS(OBJECTS), .statement = write_instance},
    {14, NEEDS(OBJECTS), .condition = test_field},
    {4, NEEDS(OBJECTS), .value = instance_of, .gives = "I"},
    {10, NEEDS(OBJECTS), .condition = test_class},
    {30, NEEDS(OBJECTS), .condition = test_identity},
    {14, NEEDS(ARRAYS), .condition = test_identity},
    {6, NEEDS(OBJECTS), .value = cast, .gives = "A"},
    {4, NEEDS(OBJECTS), .statement = observe_cast},
    {8, NEEDS(STRINGS), .value = class_constant, .gives = "A"},
    {0},
};
