/* Breaches of the file's frame: its version, its length and the class's own declaration (JVMS 4.1). */
#include "fuzz/mutate/breach/site.h"

static void magic(Site *site) {
    uint8_t *file = site_freeze(site);
    store_u4(file, CLASS_MAGIC ^ (uint32_t)site->broken << random_below(site->random, 32));
}

static void major_version(Site *site) {
    if (site->broken)
        site->klass->major_version =
            ANY_INT(site, 0, OLDEST_CLASS_VERSION - 1, NEWEST_CLASS_VERSION + 1, 0x13d, 0xffff);
}

static void minor_version(Site *site) {
    if (site_offends(site, 55)) site->klass->minor_version = ANY_INT(site, 1, 3, 0x100, 0xfffe);
}

static void preview_version(Site *site) {
    if (site_offends(site, 55)) site->klass->minor_version = 0xffff;
}

/* The class has one of each table, so that the cut can fall in any. */
static void truncated(Site *site) {
    site_implement(site, site->klass, "java/lang/Cloneable");
    MemberModel *field = model_add_field(site->arena, site->klass, ACC_STATIC, "f", "J");
    attribute_add_symbol(site->arena, &field->attributes, "ConstantValue", symbol_long(site->arena, 1));
    attribute_add_symbol(site->arena, &site->klass->attributes, "SourceFile", site_utf8(site, "T.java"));
    mark_line(&site->code, 1);
    site_freeze(site);
    Bytes *file = &site->klass->verbatim;
    if (site->broken)
        file->length = site_coin(site) ? file->length - 1 : (size_t)random_below(site->random, file->length);
}

static void trailing_bytes(Site *site) {
    site_freeze(site);
    site->klass->verbatim.length += site->broken;
}

static void module_flag(Site *site) {
    if (site_offends(site, 52)) site->klass->access |= ACC_MODULE;
}

/* The flags of a class stand in InnerClasses too. */
static void declare_flags(Site *site, uint16_t access) {
    if (site_coin(site)) {
        attribute_add_inner_class(site->arena, &site->klass->attributes, PEER_CLASS, BREACH_CLASS, "Peer", access);
        return;
    }
    site->klass->methods.count = 0;
    site->klass->access = access;
}

static void abstract_final_class(Site *site) {
    declare_flags(site, site->broken ? ACC_FINAL | ANY_INT(site, ACC_ABSTRACT, PUBLIC_INTERFACE)
                                     : ANY_INT(site, ACC_FINAL, ACC_ABSTRACT, ACC_FINAL | ACC_ENUM, ACC_SYNTHETIC));
}

static void class_flags_since_49(Site *site) {
    declare_flags(site, site_offends(site, 48)
                            ? ANY_INT(site, ACC_ANNOTATION, PUBLIC_INTERFACE | ACC_SUPER, PUBLIC_INTERFACE | ACC_ENUM)
                            : PUBLIC_INTERFACE | ACC_ANNOTATION);
}

static void concrete_interface(Site *site) {
    declare_flags(site, site_offends(site, 49) ? ACC_INTERFACE : ACC_INTERFACE | ACC_ABSTRACT);
}

/* Entry 1 is the Utf8 that holds the class's name. */
static void spoil_class_index(Site *site, uint8_t *at) {
    if (site->broken) store_u2(at, site_coin(site) ? 1 : site_bad_index(site));
}

static void this_class(Site *site) {
    if (site->broken && site_coin(site)) {
        site->klass->declared_name = "[" TYPE_OF(BREACH_CLASS);
        return;
    }
    uint8_t *file = site_freeze(site);
    spoil_class_index(site, file + site->outline.header_at + 2);
}

static void wrong_name(Site *site) {
    if (site->broken) site->klass->declared_name = ANY_TEXT(site, PEER_CLASS, "p/" BREACH_CLASS, "Trule", "TRul");
}

static void super_class(Site *site) {
    if (site->broken && site_coin(site)) {
        site->klass->super_name = ANY_TEXT(site, NULL, "[I", "[" TYPE_OF(OBJECT_CLASS));
        return;
    }
    uint8_t *file = site_freeze(site);
    spoil_class_index(site, file + site->outline.header_at + 4);
}

static void interface_superclass(Site *site) {
    site_make_interface(site);
    if (site->broken) site->klass->super_name = ANY_TEXT(site, THROWABLE_CLASS, "java/lang/Number");
}

static void superinterface(Site *site) {
    bool is_array = site->broken && site_coin(site);
    if (site_coin(site)) site_implement(site, site->klass, "java/io/Serializable");
    site_implement(site, site->klass, is_array ? "[Ljava/lang/Cloneable;" : "java/lang/Cloneable");
    uint8_t *file = site_freeze(site);
    if (!is_array) spoil_class_index(site, file + VEC_LAST(site->outline.interfaces.parts).start);
}

static void duplicate_interface(Site *site) {
    site_implement(site, site->klass, "java/lang/Cloneable");
    if (site_coin(site)) site_implement(site, site->klass, "java/io/Serializable");
    site_implement(site, site->klass, site->broken ? "java/lang/Cloneable" : "java/lang/Runnable");
}

static const Breach rows[] = {
    {FORMAT_RULE(magic), ALL_VERSIONS, magic, 1},
    {FORMAT_RULE(major_version), ALL_VERSIONS, major_version, 1},
    {FORMAT_RULE(minor_version), SINCE(56), minor_version, 1},
    {FORMAT_RULE(preview_version), SINCE(56), preview_version, 1},
    {FORMAT_RULE(truncated), ALL_VERSIONS, truncated, 4},
    {FORMAT_RULE(trailing_bytes), ALL_VERSIONS, trailing_bytes, 1},
    {FORMAT_RULE(module_flag), SINCE(53), module_flag, 1},
    {FORMAT_RULE(class_flags), ALL_VERSIONS, abstract_final_class, 1},
    {FORMAT_RULE(class_flags), SINCE(49), class_flags_since_49, 1},
    {FORMAT_RULE(class_flags), SINCE(50), concrete_interface, 1},
    {FORMAT_RULE(this_class), ALL_VERSIONS, this_class, 1},
    {FORMAT_RULE(wrong_name), ALL_VERSIONS, wrong_name, 1},
    {FORMAT_RULE(super_class), ALL_VERSIONS, super_class, 1},
    {FORMAT_RULE(interface_superclass), ALL_VERSIONS, interface_superclass, 1},
    {FORMAT_RULE(superinterface), ALL_VERSIONS, superinterface, 1},
    {FORMAT_RULE(duplicate_interface), ALL_VERSIONS, duplicate_interface, 1},
};
const BreachTable file_breaches = {rows, COUNT_OF(rows)};
