#include "fuzz/gen/program.h"

const Type void_type = {.letter = 'V', .descriptor = "V"};
const Type boolean_type = {.letter = 'Z', .descriptor = "Z"};
const Type byte_type = {.letter = 'B', .descriptor = "B"};
const Type char_type = {.letter = 'C', .descriptor = "C"};
const Type short_type = {.letter = 'S', .descriptor = "S"};
const Type int_type = {.letter = 'I', .descriptor = "I"};
const Type long_type = {.letter = 'J', .descriptor = "J"};
const Type float_type = {.letter = 'F', .descriptor = "F"};
const Type double_type = {.letter = 'D', .descriptor = "D"};
const Type object_type = {.letter = 'L', .descriptor = OBJECT, .name = OBJECT_CLASS};
const Type string_type = {.letter = 'L', .descriptor = STRING, .name = "java/lang/String"};

const Type *primitive_type(const Program *program, char letter) {
    bool longs = uses(program, FEATURE_LONGS), floats = uses(program, FEATURE_FLOATS);
    switch (letter) {
    case 'V': return &void_type;
    case 'Z': return &boolean_type;
    case 'B': return &byte_type;
    case 'C': return &char_type;
    case 'S': return &short_type;
    case 'I': return &int_type;
    case 'J': return longs ? &long_type : NULL;
    case 'F': return floats ? &float_type : NULL;
    case 'D': return longs && floats ? &double_type : NULL;
    default: return NULL;
    }
}

const Type *array_of(Program *program, const Type *element) {
    VEC_FOREACH (array, program->arrays)
        if ((*array)->element == element) return *array;
    const char *descriptor = arena_format(program->arena, "[%s", element->descriptor);
    Type *array = ARENA_NEW(program->arena, Type, 1);
    *array = (Type){.letter = '[', .descriptor = descriptor, .name = descriptor, .element = element};
    LIST_PUSH(program->arena, program->arrays, array);
    return array;
}

bool is_assignable(const Type *from, const Type *to) {
    if (!is_reference(from) || !is_reference(to)) return from == to;
    if (from->element && to->element) return is_assignable(from->element, to->element);
    for (const Type *ancestor = from; ancestor; ancestor = ancestor->parent)
        if (ancestor == to || ancestor->interface == to) return true;
    return to == &object_type;
}

static const Type *pick_among(Program *program, const char *letters) {
    const Type *type = NULL;
    while (!type) type = primitive_type(program, letters[random_below(program->random, strlen(letters))]);
    return type;
}

const Type *pick_number_type(Program *program) { return pick_among(program, "IIIJJJFFDDD"); }
const Type *pick_primitive_type(Program *program) { return pick_among(program, "ZBCSIJFD"); }

const Type *pick_array_type(Program *program) {
    /* Few types in one case, so that its arrays meet each other. */
    if (program->arrays.count && CHANCE(program, 50)) return PICK_ITEM(program, program->arrays);
    return array_of(program, CHANCE(program, 72) ? pick_primitive_type(program) : pick_reference_type(program));
}

const Type *pick_reference_type(Program *program) {
    if (program->family.count && CHANCE(program, 55))
        return program->interface && CHANCE(program, 25) ? program->interface : PICK_ITEM(program, program->family);
    if (uses(program, FEATURE_ARRAYS) && CHANCE(program, 60)) return pick_array_type(program);
    return uses(program, FEATURE_STRINGS) && CHANCE(program, 60) ? &string_type : &object_type;
}

const Type *pick_local_type(Program *program) {
    int share = 12 * (uses(program, FEATURE_OBJECTS) + uses(program, FEATURE_ARRAYS) + uses(program, FEATURE_STRINGS));
    return CHANCE(program, share) ? pick_reference_type(program) : pick_number_type(program);
}

const Type *pick_type(Program *program) {
    return CHANCE(program, 22) ? pick_among(program, "ZBCS") : pick_local_type(program);
}

const char *fresh_name(Program *program, char prefix) {
    /* One letter for the kind and one or two for the number: printf would be a tenth of the time that a case takes. */
    int number = program->name_count++;
    char name[] = {prefix, (char)('a' + number % 26), (char)('a' + number / 26 % 26)};
    return arena_string(program->arena, name, number < 26 ? 2 : 3);
}

Type *add_class(Program *program, const char *package, uint16_t access, const Type *parent) {
    Arena *arena = program->arena;
    const char *descriptor = arena_format(arena, "L%sT%zu;", package, program->model.classes.count);
    const char *name = arena_string(arena, descriptor + 1, strlen(descriptor) - 2);
    Type *type = ARENA_NEW(arena, Type, 1);
    *type = (Type){.letter = 'L', .descriptor = descriptor, .name = name, .parent = parent};
    type->klass =
        model_add_class(arena, &program->model, program->version, access, name, parent ? parent->name : OBJECT_CLASS);
    return type;
}

const Field *add_field(Program *program, const Type *owner, const Type *type, bool is_static) {
    static const uint16_t flags[] = {0, 0, ACC_PROTECTED, ACC_PUBLIC, ACC_PUBLIC | ACC_VOLATILE, ACC_TRANSIENT};
    Field *field = ARENA_NEW(program->arena, Field, 1);
    *field = (Field){owner, type, fresh_name(program, 'f'), is_static};
    /* A campaign's driver sees the public statics. */
    uint16_t access =
        is_static ? ACC_PUBLIC | ACC_STATIC | (PICK(program, flags) & ACC_VOLATILE) : PICK(program, flags);
    model_add_field(program->arena, owner->klass, access, field->name, type->descriptor);
    return field;
}

const char *add_hidden_static(Program *program, const char *descriptor) {
    const char *name = fresh_name(program, 'f');
    model_add_field(program->arena, program->host->klass, ACC_STATIC | ACC_SYNTHETIC, name, descriptor);
    return name;
}

void add_parameter(Routine *routine, const Type *type) {
    assert(routine->parameter_count < MOST_PARAMETERS);
    routine->parameters[routine->parameter_count++] = type;
}

void describe_routine(Program *program, Routine *routine) {
    size_t length = strlen(routine->result->descriptor) + sizeof "()";
    for (int i = 0; i < routine->parameter_count; i++) length += strlen(routine->parameters[i]->descriptor);
    char *descriptor = arena_alloc(program->arena, length), *end = stpcpy(descriptor, "(");
    for (int i = 0; i < routine->parameter_count; i++) end = stpcpy(end, routine->parameters[i]->descriptor);
    stpcpy(stpcpy(end, ")"), routine->result->descriptor);
    routine->descriptor = descriptor;
}

const Symbol *method_symbol(Program *program, const Type *named, const char *name, const char *descriptor) {
    ConstantTag tag = is_interface(named) ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    return symbol_member(program->arena, tag, named->name, name, descriptor);
}

Builder add_plain_method(Program *program, ClassModel *klass, uint16_t access, const char *name,
                         const char *descriptor) {
    return (Builder){program->arena, model_add_method(program->arena, klass, access, name, descriptor)->code};
}

Builder add_driven_method(Program *program, ClassModel *klass, const char *descriptor) {
    return add_plain_method(program, klass, ACC_PUBLIC | ACC_STATIC, fresh_name(program, 'm'), descriptor);
}

void emit_load_log(Program *program, Builder *code) {
    if (!program->log) program->log = add_field(program, program->host, &int_type, true);
    emit_member(code, OP_getstatic, program->host->name, program->log->name, "I");
}

void emit_log(Program *program, Builder *code) {
    emit_load_log(program, code);
    emit_int(code, 31);
    emit(code, OP_imul);
    emit(code, OP_iadd);
    emit_member(code, OP_putstatic, program->host->name, program->log->name, "I");
}

Builder start_plain_constructor(Program *program, ClassModel *klass, uint16_t access) {
    Builder code = add_plain_method(program, klass, access, "<init>", "()V");
    emit(&code, OP_aload_0);
    emit_member(&code, OP_invokespecial, klass->super_name, "<init>", "()V");
    return code;
}

void add_plain_constructor(Program *program, ClassModel *klass) {
    Builder code = start_plain_constructor(program, klass, ACC_PUBLIC);
    emit(&code, OP_return);
}
