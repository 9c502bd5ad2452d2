#include "vm/classfile/flags.h"

#include <string.h>

enum {
    VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED,
    MEMBER_FLAGS = VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    CLASS_FLAGS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    FIELD_FLAGS = MEMBER_FLAGS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_FLAGS = MEMBER_FLAGS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

static bool has_all(unsigned access, unsigned flags) { return (access & flags) == flags; }
static bool has_none(unsigned access, unsigned flags) { return (access & flags) == 0; }
static bool has_several(unsigned access, unsigned flags) { return __builtin_popcount(access & flags) > 1; }
static bool in_interface(const Parser *parser) { return parser->file->access & ACC_INTERFACE; }

/* HotSpot holds older files to fewer rules, as compilers of the time broke them. */
static unsigned from_49(const Parser *parser, unsigned flags) { return since_version(parser, 49) ? flags : 0; }

/* ACC_STRICT lost its meaning in version 61. */
static unsigned strict_flag(const Parser *parser) { return since_version(parser, 61) ? 0 : ACC_STRICT; }

static bool is_legal_class(const Parser *parser, unsigned access) {
    if (has_all(access, ACC_ABSTRACT | ACC_FINAL)) return false;
    if (!(access & ACC_INTERFACE)) return has_none(access, from_49(parser, ACC_ANNOTATION));
    return (access & ACC_ABSTRACT) && has_none(access, from_49(parser, ACC_SUPER | ACC_ENUM));
}

bool check_class_flags(Parser *parser, uint16_t *access, bool is_inner) {
    if ((*access & ACC_MODULE) && since_version(parser, 53))
        return REJECT(parser, module_flag, "%s is not a class because access_flag ACC_MODULE is set",
                      parser->expected_name ? parser->expected_name : "The file");
    *access &= CLASS_FLAGS | (is_inner ? MEMBER_FLAGS : 0);
    if ((*access & ACC_INTERFACE) && !since_version(parser, 50)) *access |= ACC_ABSTRACT;
    return REQUIRE(parser, is_trusted(parser) || is_legal_class(parser, *access), class_flags,
                   "Illegal %sclass modifiers 0x%X", is_inner ? "inner " : "", *access);
}

static bool is_legal_field(const Parser *parser, unsigned access) {
    if (has_several(access, VISIBILITY) || has_all(access, ACC_FINAL | ACC_VOLATILE)) return false;
    return !in_interface(parser) || (has_all(access, ACC_PUBLIC | ACC_STATIC | ACC_FINAL) &&
                                     has_none(access, ACC_TRANSIENT | from_49(parser, ACC_ENUM)));
}

bool check_field_flags(Parser *parser, FieldInfo *field) {
    field->access &= FIELD_FLAGS;
    return REQUIRE(parser, is_trusted(parser) || is_legal_field(parser, field->access), field_flags,
                   "Field %s has illegal modifiers 0x%X", field->name, field->access);
}

static bool is_legal_class_method(const Parser *parser, unsigned access, bool is_constructor) {
    if (has_several(access, VISIBILITY)) return false;
    if (is_constructor)
        return has_none(access, ACC_STATIC | ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE | ACC_ABSTRACT |
                                    from_49(parser, ACC_BRIDGE));
    return !(access & ACC_ABSTRACT) || has_none(access, ACC_FINAL | ACC_NATIVE | ACC_PRIVATE | ACC_STATIC |
                                                            from_49(parser, ACC_SYNCHRONIZED | strict_flag(parser)));
}

static bool is_legal_interface_method(const Parser *parser, unsigned access) {
    if (!since_version(parser, 49))
        return has_all(access, ACC_PUBLIC | ACC_ABSTRACT) && has_none(access, ACC_STATIC | ACC_FINAL | ACC_NATIVE);
    if (!since_version(parser, 52) && !(access & ACC_ABSTRACT)) return false;
    return (access & (ACC_PUBLIC | ACC_PRIVATE)) && has_none(access, ACC_FINAL | ACC_SYNCHRONIZED | ACC_NATIVE) &&
           is_legal_class_method(parser, access, false);
}

/* All but ACC_STATIC and ACC_STRICT are ignored, and before version 51 those too (JVMS 4.6). */
static bool check_class_initializer_flags(Parser *parser, MethodInfo *method) {
    method->access = since_version(parser, 51) ? method->access & (ACC_STATIC | strict_flag(parser)) : ACC_STATIC;
    return REQUIRE(parser, method->access & ACC_STATIC, clinit_static, "Method <clinit> is not static");
}

bool check_method_flags(Parser *parser, MethodInfo *method) {
    bool is_special = *method->name == '<';
    if (is_special && strcmp(method->name, "<clinit>") == 0) return check_class_initializer_flags(parser, method);
    method->access &= METHOD_FLAGS;
    if (is_trusted(parser)) return true;
    bool is_constructor = is_special && strcmp(method->name, "<init>") == 0;
    if (is_constructor && in_interface(parser))
        return REJECT(parser, interface_constructor, "Interface cannot have a method named <init>");
    bool is_legal = in_interface(parser) ? is_legal_interface_method(parser, method->access)
                                         : is_legal_class_method(parser, method->access, is_constructor);
    return REQUIRE(parser, is_legal, method_flags, "Method %s has illegal modifiers 0x%X", method->name,
                   method->access);
}
