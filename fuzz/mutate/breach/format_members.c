/* Breaches in the names, descriptors and flags of fields and methods (JVMS 4.2, 4.3, 4.5 and 4.6). */
#include "fuzz/mutate/breach/site.h"

/* Puts a field's name and type in one of the places that have both. */
static void mention_field(Site *site, const char *name, const char *descriptor) {
    switch (random_below(site->random, site_version(site) >= 60 ? 4 : 3)) {
    case 0: model_add_field(site->arena, site->klass, ACC_PRIVATE, name, descriptor); break;
    case 1: site_add_constant(site, symbol_member(site->arena, CONSTANT_Fieldref, PEER_CLASS, name, descriptor)); break;
    case 2: {
        Label start = label_here(&site->code);
        emit(&site->code, OP_nop);
        VariableModel variable = {start, label_here(&site->code), name, descriptor, 0, false};
        LIST_PUSH(site->arena, site->code.code->variables, variable);
        break;
    }
    default: attribute_add_record_component(site->arena, &site->klass->attributes, name, descriptor); break;
    }
}

static void mention_method(Site *site, const char *name, const char *descriptor) {
    if (site_coin(site))
        site_add_method(site, site->klass, ACC_PRIVATE | ACC_NATIVE, name, descriptor);
    else
        site_add_constant(site, symbol_member(site->arena, CONSTANT_Methodref, PEER_CLASS, name, descriptor));
}

static const char *unqualified_name(Site *site) {
    return site->broken ? ANY_TEXT(site, "", ".", "a.b", "a;", "[a", "a[", "a/b", "/")
                        : ANY_TEXT(site, "a", "$", "_1", "\xc3\xa9");
}

/* Before version 49 a name is an identifier of the Java language. */
static const char *identifier(Site *site) {
    if (site_offends(site, 49))
        return ANY_TEXT(site, "a\x01", "a\x7f", "1a", "a-b", "a b", "(", "a\xc3\x97", "\xd9\xa0", "\xe2\x80\xa2");
    return ANY_TEXT(site, "a\xd9\xa0", "\xe2\x82\xac", "\xe4\xb8\xad", "\xed\xa0\x81\xed\xb0\x80", "Z9", "a\xc2\x80");
}

static void field_name(Site *site) { mention_field(site, unqualified_name(site), "I"); }
static void field_identifier(Site *site) { mention_field(site, identifier(site), "I"); }
static void method_name(Site *site) { mention_method(site, unqualified_name(site), "()V"); }
static void method_identifier(Site *site) { mention_method(site, identifier(site), "()V"); }

static void angle_brackets(Site *site) {
    const char *name = ANY_TEXT(site, "<", "a>", "a<b", "<main>", "<init", "<init>a", "<clinit>>");
    if (site->broken)
        mention_method(site, name, "()V");
    else
        mention_field(site, name, "I");
}

static const char *any_type(Site *site) {
    if (random_percent(site->random, 20)) return site_repeat(site, "", "[", 255 + site->broken, "J");
    return site->broken ? ANY_TEXT(site, "A", "i", "[", "[V", "L;", "LT", "LT.a;", "LT[;", "Lp//T;", "E", "K")
                        : ANY_TEXT(site, "B", "C", "D", "F", "I", "J", "S", "Z", "[Z", "LT;", "[[Lp/T;");
}

static void field_descriptor(Site *site) {
    mention_field(site, "f", site->broken && site_coin(site) ? ANY_TEXT(site, "", "V", "II", "LT;;") : any_type(site));
}

static void method_descriptor(Site *site) {
    const char *type = any_type(site);
    const char *descriptor =
        site_coin(site) ? arena_format(site->arena, "(I%s)V", type) : arena_format(site->arena, "()%s", type);
    if (site->broken && site_coin(site))
        descriptor = ANY_TEXT(site, "(", "()", "(I", "(V)V", "()VV", "()II", "(()V", "())V");
    if (site_version(site) >= 51 && random_percent(site->random, 25))
        site_add_constant(site, symbol_text(site->arena, CONSTANT_MethodType, descriptor));
    else
        mention_method(site, "m", descriptor);
}

/* A constructor that never returns need not call another. */
static void add_throwing_method(Site *site, uint16_t access, const char *name, const char *descriptor) {
    site_begin_method(site, access, name, descriptor);
    if (site->method->code) EMIT(site, OP_aconst_null, OP_athrow);
}

static void initializer_result(Site *site) {
    const char *descriptor = site->broken ? ANY_TEXT(site, "()I", "()" TYPE_OF(BREACH_CLASS)) : "()V";
    if (site_coin(site))
        add_throwing_method(site, ACC_PRIVATE, "<init>", descriptor);
    else
        site_add_method(site, site->klass, ACC_STATIC, "<clinit>", descriptor);
}

static void clinit_parameters(Site *site) {
    site_add_method(site, site->klass, ACC_STATIC, "<clinit>", site_offends(site, 50) ? "(I)V" : "()V");
}

static void clinit_static(Site *site) {
    uint16_t ignored = ANY_INT(site, 0, ACC_PUBLIC | ACC_PRIVATE, ACC_FINAL | ACC_SYNCHRONIZED);
    site_add_method(site, site->klass, ignored | (site_offends(site, 50) ? 0 : ACC_STATIC), "<clinit>", "()V");
}

static void argument_slots(Site *site) {
    bool is_static = site_coin(site);
    int slots = 254 + is_static + site->broken, wide = ANY_INT(site, 0, 1, 127);
    const char *start = site_repeat(site, "(", ANY_TEXT(site, "J", "D"), wide, "");
    const char *descriptor = site_repeat(site, start, ANY_TEXT(site, "I", "[J"), slots - 2 * wide, ")V");
    site_add_method(site, site->klass, ACC_PRIVATE | (is_static ? ACC_STATIC : 0), "m", descriptor);
}

static void member_constants(Site *site) {
    model_add_field(site->arena, site->klass, 0, "f", "I");
    uint8_t *file = site_freeze(site);
    const PartTable *members = site_coin(site) ? &site->outline.fields : &site->outline.methods;
    uint8_t *index = file + members->parts.items[0].start + ANY_INT(site, 2, 4);
    if (site->broken)
        store_u2(index, site_coin(site) ? read_u2(file + site->outline.header_at + 2) : site_bad_index(site));
}

static uint16_t visibility(Site *site) {
    return site->broken
               ? ANY_INT(site, ACC_PUBLIC | ACC_PRIVATE, ACC_PUBLIC | ACC_PROTECTED, ACC_PRIVATE | ACC_PROTECTED)
               : ANY_INT(site, 0, ACC_PUBLIC, ACC_PRIVATE, ACC_PROTECTED);
}

static void class_field_flags(Site *site) {
    uint16_t constancy = site->broken ? ACC_FINAL | ACC_VOLATILE : ANY_INT(site, ACC_FINAL, ACC_VOLATILE);
    uint16_t access = site_coin(site) ? visibility(site) : constancy;
    model_add_field(site->arena, site->klass, access | ANY_INT(site, 0, ACC_STATIC, ACC_TRANSIENT, ACC_ENUM), "f", "I");
}

static void interface_field_flags(Site *site) {
    site_make_interface(site);
    uint16_t flipped = site->broken ? ANY_INT(site, ACC_PUBLIC, ACC_STATIC, ACC_FINAL, ACC_PRIVATE, ACC_PROTECTED,
                                              ACC_VOLATILE, ACC_TRANSIENT)
                                    : ANY_INT(site, 0, ACC_SYNTHETIC, ACC_NATIVE);
    if (site_version(site) >= 49 && random_percent(site->random, 20) && site_offends(site, 48)) flipped = ACC_ENUM;
    model_add_field(site->arena, site->klass, (PUBLIC_STATIC | ACC_FINAL) ^ flipped, "f", "I");
}

static void method_visibility(Site *site) {
    uint16_t access = visibility(site);
    add_throwing_method(site, access, ANY_TEXT(site, "m", "<init>"), "()V");
}

static void constructor_flags(Site *site) {
    uint16_t access = site->broken ? ANY_INT(site, ACC_STATIC, ACC_FINAL, ACC_SYNCHRONIZED, ACC_NATIVE, ACC_ABSTRACT)
                                   : ANY_INT(site, ACC_VARARGS, ACC_STRICT, ACC_SYNTHETIC);
    if (site_version(site) >= 49 && random_percent(site->random, 20) && site_offends(site, 48)) access = ACC_BRIDGE;
    add_throwing_method(site, access, "<init>", "()V");
}

static void abstract_method_flags(Site *site) {
    uint16_t access = site->broken ? ANY_INT(site, ACC_FINAL, ACC_NATIVE, ACC_PRIVATE, ACC_STATIC)
                                   : ANY_INT(site, ACC_PROTECTED, ACC_BRIDGE, ACC_VARARGS);
    site_add_method(site, site->klass, ACC_ABSTRACT | access, "m", "()V");
}

static void abstract_method_flags_by_version(Site *site) {
    bool is_strict = site_coin(site);
    if (site_offends(site, is_strict ? ANY_INT(site, 48, 61) : 48))
        site_add_method(site, site->klass, ACC_ABSTRACT | (is_strict ? ACC_STRICT : ACC_SYNCHRONIZED), "m", "()V");
}

static void interface_method_flags(Site *site) {
    site_make_interface(site);
    uint16_t flipped = site->broken ? ANY_INT(site, ACC_PUBLIC, ACC_FINAL, ACC_NATIVE) : ANY_INT(site, 0, ACC_BRIDGE);
    if (site->broken && site_version(site) >= 49 && site_coin(site))
        flipped = ANY_INT(site, ACC_PROTECTED, ACC_PRIVATE, ACC_SYNCHRONIZED);
    uint16_t kind = site_version(site) >= 52 ? ANY_INT(site, 0, ACC_STATIC, ACC_ABSTRACT) : ACC_ABSTRACT;
    site_add_method(site, site->klass, (ACC_PUBLIC | kind) ^ flipped, "m", "()V");
}

static void interface_code_before_52(Site *site) {
    site_make_interface(site);
    if (site_offends(site, 52))
        site_add_method(site, site->klass, ANY_INT(site, ACC_PUBLIC, PUBLIC_STATIC, ACC_PRIVATE), "m", "()V");
}

static void interface_constructor(Site *site) {
    site_make_interface(site);
    add_throwing_method(site, ACC_PUBLIC, site->broken ? "<init>" : "init", "()V");
}

/* The twin differs from the first member in its name or its descriptor alone. */
static void add_twice(Site *site, bool fields, const char *descriptor, const char *other_descriptor) {
    bool renamed = !site->broken && site_coin(site), retyped = !site->broken && !renamed;
    __typeof__(model_add_field) *add = fields ? model_add_field : model_add_method;
    add(site->arena, site->klass, ACC_PRIVATE, "m", descriptor);
    for (int i = random_below(site->random, 3); i > 0; i--)
        add(site->arena, site->klass, ACC_PRIVATE, arena_format(site->arena, "m%d", i), descriptor);
    add(site->arena, site->klass, ANY_INT(site, ACC_PRIVATE, ACC_STATIC), renamed ? "M" : "m",
        retyped ? other_descriptor : descriptor);
}

static void duplicate_field(Site *site) { add_twice(site, true, "I", "S"); }
static void duplicate_method(Site *site) { add_twice(site, false, "()I", "()S"); }

static const Breach rows[] = {
    {FORMAT_RULE(field_name), ALL_VERSIONS, field_name, 1},
    {FORMAT_RULE(field_name), UNTIL(48), field_identifier, 2},
    {FORMAT_RULE(method_name), ALL_VERSIONS, method_name, 1},
    {FORMAT_RULE(method_name), UNTIL(48), method_identifier, 1},
    {FORMAT_RULE(method_name), SINCE(49), angle_brackets, 1},
    {FORMAT_RULE(field_descriptor), ALL_VERSIONS, field_descriptor, 4},
    {FORMAT_RULE(method_descriptor), ALL_VERSIONS, method_descriptor, 4},
    {FORMAT_RULE(initializer_result), ALL_VERSIONS, initializer_result, 1},
    {FORMAT_RULE(clinit_parameters), SINCE(51), clinit_parameters, 1},
    {FORMAT_RULE(clinit_static), SINCE(51), clinit_static, 1},
    {FORMAT_RULE(argument_slots), ALL_VERSIONS, argument_slots, 1},
    {FORMAT_RULE(member_constants), ALL_VERSIONS, member_constants, 1},
    {FORMAT_RULE(field_flags), ALL_VERSIONS, class_field_flags, 1},
    {FORMAT_RULE(field_flags), ALL_VERSIONS, interface_field_flags, 2},
    {FORMAT_RULE(method_flags), ALL_VERSIONS, method_visibility, 1},
    {FORMAT_RULE(method_flags), ALL_VERSIONS, constructor_flags, 2},
    {FORMAT_RULE(method_flags), ALL_VERSIONS, abstract_method_flags, 1},
    {FORMAT_RULE(method_flags), 49, 60, abstract_method_flags_by_version, 1},
    {FORMAT_RULE(method_flags), ALL_VERSIONS, interface_method_flags, 2},
    {FORMAT_RULE(method_flags), UNTIL(51), interface_code_before_52, 1},
    {FORMAT_RULE(interface_constructor), SINCE(52), interface_constructor, 1},
    {FORMAT_RULE(duplicate_field), ALL_VERSIONS, duplicate_field, 1},
    {FORMAT_RULE(duplicate_method), ALL_VERSIONS, duplicate_method, 1},
};
const BreachTable member_breaches = {rows, COUNT_OF(rows)};
