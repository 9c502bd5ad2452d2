/* Breaches of the constant pool (JVMS 4.4), and of the bootstrap methods that its entries name. */
#include "fuzz/mutate/breach/site.h"

static void pool_count(Site *site) {
    uint8_t *file = site_freeze(site);
    if (site->broken) store_u2(file + site->outline.constants.count_at, 0);
}

static void constant_tag(Site *site) {
    site_add_constant(site, symbol_int(site->arena, 0x10001));
    uint8_t *file = site_freeze(site);
    file[site_last_constant(site)->start] = site->broken ? ANY_INT(site, 0, 2, 13, 14, 21, 0x83, 0xff) : CONSTANT_Float;
}

static void handle_before_51(Site *site) {
    if (!site_offends(site, 51)) return;
    site_add_constant(site, site_coin(site) ? site_handle(site, "probe", "()V")
                                            : symbol_text(site->arena, CONSTANT_MethodType, "()V"));
}

static void dynamic_before_55(Site *site) {
    if (site_offends(site, 55)) site_add_constant(site, site_dynamic(site, CONSTANT_Dynamic, "I"));
}

static void module_constant(Site *site) {
    ConstantTag tag = site->broken ? ANY_INT(site, CONSTANT_Module, CONSTANT_Package) : CONSTANT_String;
    site_add_constant(site, symbol_text(site->arena, tag, "m"));
}

static void wide_constant(Site *site) {
    site_add_constant(site, symbol_number(site->arena, ANY_INT(site, CONSTANT_Long, CONSTANT_Double), 1));
    uint8_t *count = site_freeze(site);
    count += site->outline.constants.count_at;
    store_u2(count, read_u2(count) - site->broken);
}

/* The text comes at any alignment, for checks that read a word at a time. */
static void add_padded_text(Site *site, const char *text) {
    const char *padded = site_repeat(site, "", "a", random_below(site->random, 18), text);
    site_add_constant(site, site_utf8(site, site_repeat(site, padded, "z", ANY_INT(site, 0, 0, 1, 9), "")));
}

static void malformed_text(Site *site) {
    add_padded_text(site, site->broken ? ANY_TEXT(site, "\x80", "\xbf", "\xc3", "\xc3\xc3", "\xe2\x82", "\xe2z\x82",
                                                  "\xe2\x82\xc2", "\xf0\x9f\x98\x80", "\xf8\x88\x80", "\xff")
                                       : ANY_TEXT(site, "\x01", "\x7f", "\xc0\x80", "\xc2\x80", "\xdf\xbf",
                                                  "\xe0\xa0\x80", "\xed\xa0\x80", "\xef\xbf\xbf"));
}

static void overlong_text(Site *site) {
    if (site_offends(site, 47))
        add_padded_text(site, ANY_TEXT(site, "\xc0\x81", "\xc1\xbf", "\xe0\x80\x80", "\xe0\x9f\xbf"));
}

static void zero_byte_in_text(Site *site) {
    add_padded_text(site, "?");
    uint8_t *file = site_freeze(site);
    const Part *text = site_last_constant(site);
    file[random_between(site->random, (int)text->start + 3, (int)text->end - 1)] = !site->broken;
}

static void constant_operand(Site *site) {
    ConstantTag tag = random_between(site->random, CONSTANT_Class, CONSTANT_NameAndType + (site_version(site) >= 51));
    if (tag > CONSTANT_NameAndType)
        site_add_constant(site, symbol_text(site->arena, CONSTANT_MethodType, "(I)I"));
    else if (tag <= CONSTANT_String)
        site_add_constant(site, symbol_text(site->arena, tag, PEER_CLASS));
    else
        site_add_constant(site, site_constant_but(site, ~TAG_BIT(tag)));
    uint8_t *file = site_freeze(site);
    const Part *entry = site_last_constant(site);
    uint8_t *operand = file + (site_coin(site) ? entry->start + 1 : entry->end - 2);
    size_t itself = site->outline.constants.parts.count - 1;
    if (site->broken) store_u2(operand, site_coin(site) ? itself : site_bad_index(site));
}

static const char *descriptor_for(Site *site, bool is_field) { return is_field != site->broken ? "I" : "()I"; }

static void member_descriptor_kind(Site *site) {
    ConstantTag tag = random_between(site->random, CONSTANT_Fieldref, CONSTANT_InterfaceMethodref);
    site_add_constant(site,
                      symbol_member(site->arena, tag, PEER_CLASS, "m", descriptor_for(site, tag == CONSTANT_Fieldref)));
}

static void dynamic_descriptor_kind(Site *site) {
    ConstantTag tag = site_version(site) >= 55 && site_coin(site) ? CONSTANT_Dynamic : CONSTANT_InvokeDynamic;
    site_add_constant(site, site_dynamic(site, tag, descriptor_for(site, tag == CONSTANT_Dynamic)));
}

static void reference_to_clinit(Site *site) {
    const char *name = site->broken ? "<clinit>" : "<init>";
    site_add_constant(site, symbol_member(site->arena, CONSTANT_Methodref, BREACH_CLASS, name, "()V"));
}

static void add_handle(Site *site, ReferenceKind kind, ConstantTag tag, const char *name) {
    const Symbol *member = symbol_member(site->arena, tag, PEER_CLASS, name, tag == CONSTANT_Fieldref ? "I" : "()V");
    site_add_constant(site, symbol_handle(site->arena, kind, member));
}

static void handle_kind(Site *site) {
    if (site_coin(site))
        add_handle(site, REF_getField - site->broken, CONSTANT_Fieldref, "m");
    else
        add_handle(site, site->broken ? ANY_INT(site, 10, 0x89) : REF_invokeInterface, CONSTANT_InterfaceMethodref,
                   "m");
}

static bool suits_handle(ReferenceKind kind, ConstantTag tag, uint16_t version) {
    if (tag == CONSTANT_Fieldref) return kind <= REF_putStatic;
    if (tag == CONSTANT_Methodref) return kind > REF_putStatic && kind != REF_invokeInterface;
    return kind == REF_invokeInterface || (version >= 52 && (kind == REF_invokeStatic || kind == REF_invokeSpecial));
}

static void handle_target(Site *site) {
    ReferenceKind kind = random_between(site->random, REF_getField, REF_invokeInterface);
    ConstantTag tag;
    do tag = random_between(site->random, CONSTANT_Fieldref, CONSTANT_InterfaceMethodref);
    while (suits_handle(kind, tag, site_version(site)) == site->broken);
    add_handle(site, kind, tag, kind == REF_newInvokeSpecial && tag != CONSTANT_Fieldref ? "<init>" : "m");
}

static void handle_constructor(Site *site) {
    ReferenceKind kind = random_between(site->random, REF_invokeVirtual, REF_newInvokeSpecial);
    add_handle(site, kind, CONSTANT_Methodref, (kind == REF_newInvokeSpecial) != site->broken ? "<init>" : "init");
}

static void class_name(Site *site) {
    const char *name = site->broken
                           ? ANY_TEXT(site, "", "T.a", "T;", "T[", "p//T", "[", "[V", "[LT", "[L;", "[LT;;", "[II")
                           : ANY_TEXT(site, "T", "p/q/T", "T$1", "[I", "[[LT;", "[Lp/T;", "T\xc3\xa9");
    if (random_percent(site->random, 20)) name = site_repeat(site, "", "[", 255 + site->broken, "I");
    site_add_constant(site, symbol_class(site->arena, name));
}

static void bootstrap_index(Site *site) {
    ConstantTag tag = site_version(site) >= 55 && site_coin(site) ? CONSTANT_Dynamic : CONSTANT_InvokeDynamic;
    site_add_constant(site, site_dynamic(site, tag, tag == CONSTANT_Dynamic ? "I" : "()V"));
    uint8_t *file = site_freeze(site);
    if (!site->broken) return;
    /* The last constant is the name of the attribute, which is no longer found once that is changed. */
    const Part *name = site_last_constant(site), *entry = name - 1;
    if (site_coin(site))
        file[name->end - 1] = '_';
    else
        store_u2(file + entry->start + 1, ANY_INT(site, 1, UINT16_MAX));
}

static void add_call_site(Site *site, const Symbol *bootstrap, const Symbol *argument) {
    const Symbol *arguments[] = {symbol_int(site->arena, 1), argument};
    size_t skipped = site_coin(site);
    site_add_constant(site, symbol_dynamic(site->arena, CONSTANT_InvokeDynamic, "site", "()V", bootstrap,
                                           arguments + skipped, COUNT_OF(arguments) - skipped));
}

static void bootstrap_method(Site *site) {
    const Symbol *bootstrap = site->broken ? site_constant_but(site, 0) : site_handle(site, "bootstrap", "()V");
    add_call_site(site, bootstrap, symbol_long(site->arena, 1));
}

static void bootstrap_argument(Site *site) {
    uint32_t loadable = TAG_BIT(CONSTANT_String + 1) - TAG_BIT(CONSTANT_Integer);
    const Symbol *handle = site_handle(site, "bootstrap", "()V");
    const Symbol *newer = site->broken ? site_dynamic(site, CONSTANT_InvokeDynamic, "()I")
                          : site_version(site) >= 55 && site_coin(site) ? site_dynamic(site, CONSTANT_Dynamic, "I")
                                                                        : handle;
    const Symbol *older = site_constant_but(site, site->broken ? loadable : ~loadable);
    add_call_site(site, handle, random_percent(site->random, 25) ? newer : older);
}

static const Breach rows[] = {
    {FORMAT_RULE(pool_count), ALL_VERSIONS, pool_count, 1},
    {FORMAT_RULE(constant_tag), ALL_VERSIONS, constant_tag, 1},
    {FORMAT_RULE(constant_version), UNTIL(50), handle_before_51, 1},
    {FORMAT_RULE(constant_version), 51, 54, dynamic_before_55, 1},
    {FORMAT_RULE(module_constant), SINCE(53), module_constant, 1},
    {FORMAT_RULE(wide_constant), ALL_VERSIONS, wide_constant, 1},
    {FORMAT_RULE(utf8), ALL_VERSIONS, malformed_text, 4},
    {FORMAT_RULE(utf8), SINCE(48), overlong_text, 1},
    {FORMAT_RULE(utf8), ALL_VERSIONS, zero_byte_in_text, 1},
    {FORMAT_RULE(constant_operand), ALL_VERSIONS, constant_operand, 3},
    {FORMAT_RULE(reference_descriptor), ALL_VERSIONS, member_descriptor_kind, 1},
    {FORMAT_RULE(reference_descriptor), SINCE(51), dynamic_descriptor_kind, 1},
    {FORMAT_RULE(reference_to_clinit), ALL_VERSIONS, reference_to_clinit, 1},
    {FORMAT_RULE(handle_kind), SINCE(51), handle_kind, 1},
    {FORMAT_RULE(handle_target), SINCE(51), handle_target, 4},
    {FORMAT_RULE(handle_constructor), SINCE(51), handle_constructor, 1},
    {FORMAT_RULE(class_name), ALL_VERSIONS, class_name, 3},
    {FORMAT_RULE(bootstrap_index), SINCE(51), bootstrap_index, 1},
    {FORMAT_RULE(bootstrap_method), SINCE(51), bootstrap_method, 1},
    {FORMAT_RULE(bootstrap_argument), SINCE(51), bootstrap_argument, 2},
};
const BreachTable pool_breaches = {rows, COUNT_OF(rows)};
