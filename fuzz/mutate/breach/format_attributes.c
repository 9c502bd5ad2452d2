/* Breaches in the attributes of classes and members (JVMS 4.7). */
#include "fuzz/mutate/breach/site.h"

typedef enum { IN_CLASS = 1, IN_FIELD = 2, IN_METHOD = 4, IN_CODE = 8, IN_DECLARATION = 7 } Place;

typedef struct {
    const char *name;
    uint16_t since;
    Place places;
    /* A legal body: c is a Class, u a Utf8, i an Integer, and a digit is one byte. */
    const char *body;
    bool single, measured; /* may stand only once; has its length checked when the class is defined */
} Sample;

static const Sample samples[] = {
    {"ConstantValue", 45, IN_FIELD, "i", true, true},
    {"Exceptions", 45, IN_METHOD, "01c", false, true},
    {"Synthetic", 45, IN_DECLARATION, "", false, true},
    {"Deprecated", 45, IN_DECLARATION, "", false, true},
    {"SourceFile", 45, IN_CLASS, "u", true, true},
    {"SourceDebugExtension", 45, IN_CLASS, "1", true, false},
    {"LineNumberTable", 45, IN_CODE, "010001", false, true},
    {"LocalVariableTable", 45, IN_CODE, "00", false, true},
    {"LocalVariableTypeTable", 49, IN_CODE, "00", false, true},
    {"InnerClasses", 49, IN_CLASS, "01c000000", true, true},
    {"EnclosingMethod", 49, IN_CLASS, "c00", true, true},
    {"Signature", 49, IN_DECLARATION, "u", true, true},
    {"RuntimeVisibleAnnotations", 49, IN_DECLARATION, "00", true, false},
    {"RuntimeInvisibleAnnotations", 49, IN_DECLARATION, "00", true, false},
    {"RuntimeVisibleTypeAnnotations", 49, IN_DECLARATION, "00", true, false},
    {"RuntimeInvisibleTypeAnnotations", 49, IN_DECLARATION, "00", true, false},
    {"RuntimeVisibleParameterAnnotations", 49, IN_METHOD, "0", true, false},
    {"RuntimeInvisibleParameterAnnotations", 49, IN_METHOD, "0", true, false},
    {"AnnotationDefault", 49, IN_METHOD, "0u", true, false},
    {"StackMapTable", 50, IN_CODE, "00", true, false},
    {"BootstrapMethods", 51, IN_CLASS, "00", true, true},
    {"MethodParameters", 52, IN_METHOD, "1u00", true, true},
    {"NestHost", 55, IN_CLASS, "c", true, true},
    {"NestMembers", 55, IN_CLASS, "01c", true, true},
    {"Record", 60, IN_CLASS, "01uu00", true, true},
    {"PermittedSubclasses", 61, IN_CLASS, "01c", true, true},
};

static AttributeList *list_in(Site *site, Place places) {
    Place place;
    do place = 1 << random_below(site->random, 4);
    while (!(place & places));
    if (place == IN_FIELD) return &model_add_field(site->arena, site->klass, ACC_STATIC, "f", "I")->attributes;
    return place == IN_CLASS    ? &site->klass->attributes
           : place == IN_METHOD ? &site->method->attributes
                                : &site->code.code->attributes;
}

static const Symbol *sample_constant(Site *site, char letter) {
    return letter == 'c'   ? symbol_class(site->arena, PEER_CLASS)
           : letter == 'u' ? site_utf8(site, "I")
                           : symbol_int(site->arena, 1);
}

static AttributeModel *add_attribute(Site *site, AttributeList *list, const char *name, const char *body) {
    AttributeModel *attribute = attribute_add(site->arena, list, name);
    for (; *body; body++) {
        if (*body <= '9')
            attribute_put(site->arena, attribute, *body - '0', 1);
        else
            attribute_put_symbol(site->arena, attribute, sample_constant(site, *body));
    }
    return attribute;
}

static const Sample *pick_sample(Site *site, bool single) {
    for (;;) {
        const Sample *sample = &RANDOM_PICK(site->random, samples);
        if (sample->since <= site_version(site) && (single ? sample->single : sample->measured)) return sample;
    }
}

/* The twin may do the same where the attribute means nothing, and so is skipped. */
static AttributeList *offending_list(Site *site, const Sample *sample, bool *offends) {
    bool elsewhere = !site->broken && site_coin(site);
    *offends = site->broken || elsewhere;
    return list_in(site, elsewhere ? ~sample->places : sample->places);
}

static void attribute_length(Site *site) {
    const Sample *sample = pick_sample(site, false);
    bool offends;
    AttributeModel *attribute = add_attribute(site, offending_list(site, sample, &offends), sample->name, sample->body);
    if (!offends) return;
    if (attribute->body.count == 0 || site_coin(site)) {
        attribute_put(site->arena, attribute, 0, ANY_INT(site, 1, 2, 4));
        return;
    }
    attribute->body.count = (size_t)random_below(site->random, attribute->body.count);
    LIST_KEEP(use, attribute->uses, use->offset + 2 <= attribute->body.count);
}

static void duplicate_attribute(Site *site) {
    const Sample *sample = pick_sample(site, true);
    bool offends;
    AttributeList *list = offending_list(site, sample, &offends);
    add_attribute(site, list, sample->name, sample->body);
    if (site_coin(site)) add_attribute(site, list, "Unknown", "123");
    if (offends) add_attribute(site, list, sample->name, sample->body);
}

static void attribute_name(Site *site) {
    add_attribute(site, &site->klass->attributes, "Unknown", "");
    add_attribute(site, &site->code.code->attributes, "Unknown", "");
    uint8_t *file = site_freeze(site);
    const Part *code = site_code_part(site);
    const Part *part =
        ANY_OF(site, const Part *, code, code->attributes.parts.items, site->outline.attributes.parts.items);
    uint16_t this_class = read_u2(file + site->outline.header_at + 2);
    if (site->broken) store_u2(file + part->start, site_coin(site) ? this_class : site_bad_index(site));
}

/* Has one of the attribute's constants be of another kind, or none. */
static void spoil_constant(Site *site, AttributeModel *attribute) {
    if (!site->broken) return;
    size_t index = random_below(site->random, attribute->uses.count);
    SymbolUse *use = &attribute->uses.items[index];
    if (random_percent(site->random, 75)) {
        use->symbol = site_constant_but(site, TAG_BIT(use->symbol->tag));
        return;
    }
    store_u2(attribute->body.items + use->offset, UINT16_MAX);
    LIST_REMOVE(attribute->uses, index);
}

static void add_spoilt(Site *site, Place places, const char *name, const char *body) {
    spoil_constant(site, add_attribute(site, list_in(site, places), name, body));
}

static void listed_class(Site *site) {
    const char *name = "Exceptions";
    if (site_version(site) >= 55 && site_coin(site))
        name = site_version(site) >= 61 && site_coin(site) ? "PermittedSubclasses" : "NestMembers";
    add_spoilt(site, *name == 'E' ? IN_METHOD : IN_CLASS, name, "02cc");
}

static void signature(Site *site) { add_spoilt(site, IN_DECLARATION, "Signature", "u"); }
static void source_file(Site *site) { add_spoilt(site, IN_CLASS, "SourceFile", "u"); }
static void nest_host(Site *site) { add_spoilt(site, IN_CLASS, "NestHost", "c"); }
static void local_constants(Site *site) { add_spoilt(site, IN_CODE, "LocalVariableTable", "010001uu00"); }

static void enclosing_method(Site *site) {
    AttributeModel *attribute = add_attribute(site, &site->klass->attributes, "EnclosingMethod", "c");
    attribute_put_symbol(site->arena, attribute,
                         site_coin(site) ? site_constant_but(site, ~TAG_BIT(CONSTANT_NameAndType)) : NULL);
    spoil_constant(site, attribute);
}

static void add_inner_class(Site *site, const char *inner, const char *outer, uint16_t access) {
    attribute_add_inner_class(site->arena, &site->klass->attributes, inner, outer, "Peer", access);
}

static void inner_class_constants(Site *site) {
    bool array_outer = site->broken && random_percent(site->random, 25);
    add_inner_class(site, PEER_CLASS, array_outer ? "[I" : ANY_TEXT(site, BREACH_CLASS, NULL), 0);
    if (!array_outer) spoil_constant(site, site->klass->attributes.items);
}

static void inner_class_is_outer(Site *site) {
    add_inner_class(site, PEER_CLASS, site->broken ? PEER_CLASS : THIRD_CLASS, 0);
    /* HotSpot puts up with a longer cycle. */
    if (site_coin(site)) add_inner_class(site, THIRD_CLASS, PEER_CLASS, 0);
}

static void duplicate_inner_class(Site *site) {
    add_inner_class(site, PEER_CLASS, BREACH_CLASS, 0);
    if (site_coin(site)) add_inner_class(site, THIRD_CLASS, BREACH_CLASS, 0);
    add_inner_class(site, PEER_CLASS, BREACH_CLASS, site_offends(site, 48) ? 0 : ACC_STATIC);
}

static void constant_value(Site *site) {
    static const struct {
        const char *descriptor;
        ConstantTag tag;
    } types[] = {{"I", CONSTANT_Integer},
                 {"Z", CONSTANT_Integer},
                 {"C", CONSTANT_Integer},
                 {"J", CONSTANT_Long},
                 {"F", CONSTANT_Float},
                 {"D", CONSTANT_Double},
                 {TYPE_OF(STRING_CLASS), CONSTANT_String}};
    int type = random_below(site->random, COUNT_OF(types));
    /* Only a static field's value is looked at. */
    bool is_static = site->broken || site_coin(site), offends = site->broken || !is_static;
    const char *descriptor = types[type].descriptor;
    uint32_t excluded = offends ? TAG_BIT(types[type].tag) : ~TAG_BIT(types[type].tag);
    if (offends && *descriptor == 'L' && site_coin(site)) {
        descriptor = ANY_TEXT(site, TYPE_OF(OBJECT_CLASS), "[" TYPE_OF(STRING_CLASS));
        excluded = ~excluded;
    }
    MemberModel *field = model_add_field(site->arena, site->klass, is_static ? ACC_STATIC : 0, "f", descriptor);
    attribute_add_symbol(site->arena, &field->attributes, "ConstantValue", site_constant_but(site, excluded));
}

static void nest_conflict(Site *site) {
    bool host_first = site_coin(site), offends = site_offends(site, 54);
    for (int i = 0; i <= offends; i++) {
        bool is_host = host_first == (i == 0);
        add_attribute(site, &site->klass->attributes, is_host ? "NestHost" : "NestMembers", is_host ? "c" : "01c");
    }
}

static void sealed_final(Site *site) {
    add_attribute(site, &site->klass->attributes, "PermittedSubclasses", "01c");
    if (site_offends(site, 60)) site->klass->access |= ACC_FINAL;
}

static const Breach rows[] = {
    {FORMAT_RULE(attribute_name), ALL_VERSIONS, attribute_name, 1},
    {FORMAT_RULE(attribute_length), ALL_VERSIONS, attribute_length, 6},
    {FORMAT_RULE(duplicate_attribute), ALL_VERSIONS, duplicate_attribute, 4},
    {FORMAT_RULE(constant_value), ALL_VERSIONS, constant_value, 2},
    {FORMAT_RULE(listed_class), ALL_VERSIONS, listed_class, 2},
    {FORMAT_RULE(inner_class_constants), ALL_VERSIONS, inner_class_constants, 1},
    {FORMAT_RULE(inner_class_is_outer), ALL_VERSIONS, inner_class_is_outer, 1},
    {FORMAT_RULE(duplicate_inner_class), SINCE(49), duplicate_inner_class, 1},
    {FORMAT_RULE(enclosing_method), SINCE(49), enclosing_method, 1},
    {FORMAT_RULE(signature), SINCE(49), signature, 1},
    {FORMAT_RULE(source_file), ALL_VERSIONS, source_file, 1},
    {FORMAT_RULE(local_constants), ALL_VERSIONS, local_constants, 1},
    {FORMAT_RULE(nest_host), SINCE(55), nest_host, 1},
    {FORMAT_RULE(nest_conflict), SINCE(55), nest_conflict, 1},
    {FORMAT_RULE(sealed_final), SINCE(61), sealed_final, 1},
};
const BreachTable attribute_breaches = {rows, COUNT_OF(rows)};
