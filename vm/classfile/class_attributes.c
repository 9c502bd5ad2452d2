#include "vm/classfile/class_attributes.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/inner_classes.h"
#include "vm/classfile/members.h"

static bool parse_source_file(Parser *parser, Reader body) {
    uint16_t name = take_u2(&body);
    if (!has_tag(parser, name, CONSTANT_Utf8))
        return REJECT(parser, source_file, "Invalid SourceFile attribute at constant pool index %u", name);
    parser->file->source_file = pool_utf8(parser->file, name);
    return true;
}

static bool parse_enclosing_method(Parser *parser, Reader body) {
    ClassFile *file = parser->file;
    file->enclosing_class = take_u2(&body);
    file->enclosing_method = take_u2(&body);
    return REQUIRE(parser,
                   has_tag(parser, file->enclosing_class, CONSTANT_Class) &&
                       (!file->enclosing_method || has_tag(parser, file->enclosing_method, CONSTANT_NameAndType)),
                   enclosing_method, "Invalid constant pool index in EnclosingMethod attribute");
}

/* JVMS table 4.4-C. */
static bool is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_Integer && tag <= CONSTANT_String) ||
           (tag >= CONSTANT_MethodHandle && tag <= CONSTANT_Dynamic);
}

static bool parse_bootstrap_method(Parser *parser, Reader *body, BootstrapMethod *bootstrap) {
    if (!can_read(parser, body, 2)) return false;
    bootstrap->method_handle = take_u2(body);
    if (!has_tag(parser, bootstrap->method_handle, CONSTANT_MethodHandle))
        return REJECT(parser, bootstrap_method, "Bootstrap method %u is not a method handle", bootstrap->method_handle);
    if (!take_index_list(parser, body, &bootstrap->arguments)) return false;
    for (uint32_t index = 0; index < bootstrap->arguments.count; index++) {
        uint16_t argument = bootstrap->arguments.items[index];
        if (!is_loadable(pool_tag(parser->file, argument)))
            return REJECT(parser, bootstrap_argument, "Bootstrap argument %u is not a loadable constant", argument);
    }
    return true;
}

static bool parse_bootstrap_methods(Parser *parser, Reader body) {
    ClassFile *file = parser->file;
    if (!take_count(parser, &body, 4, &file->bootstrap_count)) return false;
    BootstrapMethod *bootstraps = ARENA_NEW(parser->arena, BootstrapMethod, file->bootstrap_count);
    file->bootstraps = bootstraps;
    for (uint32_t index = 0; index < file->bootstrap_count; index++)
        if (!parse_bootstrap_method(parser, &body, &bootstraps[index])) return false;
    return is_used_up(parser, &body);
}

static bool parse_nest_host(Parser *parser, Reader body) {
    uint16_t host = parser->file->nest_host = take_u2(&body);
    return REQUIRE(parser, has_tag(parser, host, CONSTANT_Class), nest_host, "Nest host %u is not a class", host);
}

static bool parse_nest_members(Parser *parser, Reader body) {
    return parse_class_list(parser, body, &parser->file->nest_members);
}

static bool parse_record(Parser *parser, Reader body) {
    return parse_record_components(parser, &body) && is_used_up(parser, &body);
}

static bool parse_permitted_subclasses(Parser *parser, Reader body) {
    return parse_class_list(parser, body, &parser->file->permitted_subclasses);
}

/* In HotSpot's order, which shows because an inner class with ACC_MODULE is no ClassFormatError. */
static const struct {
    AttributeKind kind;
    bool (*parse)(Parser *parser, Reader body);
} readers[] = {
    {ATTRIBUTE_SourceFile, parse_source_file},
    {ATTRIBUTE_EnclosingMethod, parse_enclosing_method},
    {ATTRIBUTE_BootstrapMethods, parse_bootstrap_methods},
    {ATTRIBUTE_NestHost, parse_nest_host},
    {ATTRIBUTE_InnerClasses, parse_inner_classes},
    {ATTRIBUTE_NestMembers, parse_nest_members},
    {ATTRIBUTE_Record, parse_record},
    {ATTRIBUTE_PermittedSubclasses, parse_permitted_subclasses},
};

static bool check_combination(Parser *parser, const Attributes *attributes) {
    if (has_attribute(attributes, ATTRIBUTE_NestHost) && has_attribute(attributes, ATTRIBUTE_NestMembers))
        return REJECT(parser, nest_conflict, "Conflicting NestHost and NestMembers attributes");
    return REQUIRE(parser,
                   !has_attribute(attributes, ATTRIBUTE_PermittedSubclasses) || !(parser->file->access & ACC_FINAL),
                   sealed_final, "PermittedSubclasses attribute in final class");
}

bool parse_class_attributes(Parser *parser, Reader *reader) {
    ClassFile *file = parser->file;
    Attributes attributes;
    if (!parse_attributes(parser, reader, IN_CLASS, &attributes) || !check_combination(parser, &attributes))
        return false;
    file->access |= synthetic_flag(&attributes);
    file->metadata = parse_metadata(parser, &attributes);
    if (!file->metadata) return false;
    for (size_t index = 0; index < COUNT_OF(readers); index++) {
        AttributeKind kind = readers[index].kind;
        if (has_attribute(&attributes, kind) && !readers[index].parse(parser, attribute_reader(&attributes, kind)))
            return false;
    }
    return REQUIRE(parser, parser->bootstraps_needed <= file->bootstrap_count, bootstrap_index,
                   "Missing entry %u of the BootstrapMethods attribute", parser->bootstraps_needed - 1);
}
