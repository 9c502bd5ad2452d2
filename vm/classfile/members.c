#include "vm/classfile/members.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/code.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/flags.h"
#include "vm/classfile/names.h"

enum { MOST_ARGUMENT_SLOTS = 255, SMALLEST_MEMBER = 8, SMALLEST_COMPONENT = 6 };

typedef struct {
    uint16_t name, descriptor;
} Declaration;

static bool take_declaration(Parser *parser, Reader *reader, Declaration *declaration) {
    declaration->name = take_u2(reader);
    declaration->descriptor = take_u2(reader);
    return REQUIRE(parser,
                   has_tag(parser, declaration->name, CONSTANT_Utf8) &&
                       has_tag(parser, declaration->descriptor, CONSTANT_Utf8),
                   member_constants, "Invalid constant pool index %u or %u for a member's name and descriptor",
                   declaration->name, declaration->descriptor);
}

/* Reads a field or method up to its attributes, and notes it for check_distinct. */
static bool take_member(Parser *parser, Reader *reader, uint16_t *access, Declaration *declaration) {
    if (!can_read(parser, reader, SMALLEST_MEMBER)) return false;
    *access = take_u2(reader);
    if (!take_declaration(parser, reader, declaration)) return false;
    if (!is_trusted(parser))
        VEC_PUSH(parser->member_keys, (uint64_t)text_identity(parser, declaration->name) << 16 |
                                          text_identity(parser, declaration->descriptor));
    return true;
}

/* Checks the members that were taken since the last call. */
static bool check_distinct(Parser *parser, FormatRule rule, const char *what) {
    const uint64_t *repeat = sort_and_find_repeat(&parser->member_keys);
    parser->member_keys.count = 0;
    if (repeat)
        parser_reject(parser, rule, "Duplicate %s name \"%s\" with signature \"%s\"", what,
                      pool_utf8(parser->file, (uint16_t)(*repeat >> 16)), pool_utf8(parser->file, (uint16_t)*repeat));
    return !repeat;
}

static bool constant_suits(ConstantTag tag, const char *descriptor) {
    switch (*descriptor) {
    case 'J': return tag == CONSTANT_Long;
    case 'F': return tag == CONSTANT_Float;
    case 'D': return tag == CONSTANT_Double;
    case 'L':
    case '[': return tag == CONSTANT_String && strcmp(descriptor, "Ljava/lang/String;") == 0;
    default: return tag == CONSTANT_Integer;
    }
}

static bool parse_field(Parser *parser, Reader *reader, FieldInfo *field) {
    Declaration declaration;
    if (!take_member(parser, reader, &field->access, &declaration)) return false;
    field->name = pool_utf8(parser->file, declaration.name);
    field->descriptor = pool_utf8(parser->file, declaration.descriptor);
    Attributes attributes;
    if (!check_field_flags(parser, field) || !check_field_signature(parser, declaration.name, declaration.descriptor) ||
        !parse_attributes(parser, reader, field->access & ACC_STATIC ? IN_STATIC_FIELD : IN_INSTANCE_FIELD,
                          &attributes))
        return false;
    if (has_attribute(&attributes, ATTRIBUTE_ConstantValue)) {
        field->constant_value = read_u2(attributes.bodies[ATTRIBUTE_ConstantValue].data);
        if (!constant_suits(pool_tag(parser->file, field->constant_value), field->descriptor))
            return REJECT(parser, constant_value, "Inconsistent constant value type for field %s", field->name);
    }
    field->access |= synthetic_flag(&attributes);
    field->metadata = parse_metadata(parser, &attributes);
    return field->metadata != NULL;
}

bool parse_fields(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!take_count(parser, reader, SMALLEST_MEMBER, &file->field_count)) return false;
    FieldInfo *fields = ARENA_NEW(parser->arena, FieldInfo, file->field_count);
    file->fields = fields;
    for (uint32_t index = 0; index < file->field_count; index++)
        if (!parse_field(parser, reader, &fields[index])) return false;
    return check_distinct(parser, FORMAT_RULE_duplicate_field, "field");
}

static bool count_argument_slots(Parser *parser, uint16_t descriptor, MethodInfo *method) {
    int slots =
        is_trusted(parser) ? descriptor_argument_slots(method->descriptor) : parser->facts[descriptor].parameter_slots;
    if (!(method->access & ACC_STATIC)) slots++;
    method->argument_slots = (uint16_t)slots;
    return REQUIRE(parser, slots <= MOST_ARGUMENT_SLOTS, argument_slots, "Too many arguments in signature of method %s",
                   method->name);
}

static bool parse_body(Parser *parser, const Attributes *attributes, MethodInfo *method) {
    bool needs_code = !(method->access & (ACC_ABSTRACT | ACC_NATIVE));
    if (!has_attribute(attributes, ATTRIBUTE_Code))
        return REQUIRE(parser, !needs_code, missing_code,
                       "Absent Code attribute in method that is not native or abstract");
    if (!needs_code) return REJECT(parser, unwanted_code, "Code attribute in native or abstract methods");
    return parse_code(parser, attribute_reader(attributes, ATTRIBUTE_Code), method);
}

static bool parse_exceptions(Parser *parser, const Attributes *attributes, MethodInfo *method) {
    return !has_attribute(attributes, ATTRIBUTE_Exceptions) ||
           parse_class_list(parser, attribute_reader(attributes, ATTRIBUTE_Exceptions), &method->exceptions);
}

static bool parse_method(Parser *parser, Reader *reader, MethodInfo *method) {
    Declaration declaration;
    if (!take_member(parser, reader, &method->access, &declaration)) return false;
    method->name = pool_utf8(parser->file, declaration.name);
    method->descriptor = pool_utf8(parser->file, declaration.descriptor);
    Attributes attributes;
    if (!check_method_signature(parser, declaration.name, declaration.descriptor) ||
        !check_method_flags(parser, method) || !count_argument_slots(parser, declaration.descriptor, method) ||
        !parse_attributes(parser, reader, IN_METHOD, &attributes) || !parse_body(parser, &attributes, method) ||
        !parse_exceptions(parser, &attributes, method))
        return false;
    method->access |= synthetic_flag(&attributes);
    method->metadata = parse_metadata(parser, &attributes);
    return method->metadata != NULL;
}

bool parse_methods(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!take_count(parser, reader, SMALLEST_MEMBER, &file->method_count)) return false;
    MethodInfo *methods = ARENA_NEW(parser->arena, MethodInfo, file->method_count);
    file->methods = methods;
    for (uint32_t index = 0; index < file->method_count; index++)
        if (!parse_method(parser, reader, &methods[index])) return false;
    return check_distinct(parser, FORMAT_RULE_duplicate_method, "method");
}

static bool parse_record_component(Parser *parser, Reader *reader, RecordComponent *component) {
    Declaration declaration;
    Attributes attributes;
    if (!can_read(parser, reader, SMALLEST_COMPONENT) || !take_declaration(parser, reader, &declaration) ||
        !check_field_signature(parser, declaration.name, declaration.descriptor) ||
        !parse_attributes(parser, reader, IN_RECORD_COMPONENT, &attributes))
        return false;
    component->name = pool_utf8(parser->file, declaration.name);
    component->descriptor = pool_utf8(parser->file, declaration.descriptor);
    component->metadata = parse_metadata(parser, &attributes);
    return component->metadata != NULL;
}

bool parse_record_components(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    if (!take_count(parser, reader, SMALLEST_COMPONENT, &file->record_component_count)) return false;
    RecordComponent *components = ARENA_NEW(parser->arena, RecordComponent, file->record_component_count);
    file->record_components = components;
    for (uint32_t index = 0; index < file->record_component_count; index++)
        if (!parse_record_component(parser, reader, &components[index])) return false;
    return true;
}
