/* Breaches of the Code attribute and its tables that show before verification (JVMS 4.7.3, 4.7.12 to 4.7.14). */
#include "fuzz/mutate/breach/site.h"
#include "vm/classfile/descriptor.h"

enum { START_PC = 0, END_PC = 2, HANDLER_PC = 4, CATCH_TYPE = 6 };

static void missing_code(Site *site) {
    uint16_t access = site->broken ? ANY_INT(site, 0, ACC_STATIC) : ANY_INT(site, ACC_NATIVE, ACC_ABSTRACT);
    site_add_method(site, site->klass, access, "m", "()V")->code = NULL;
}

static void unwanted_code(Site *site) {
    MemberModel *method = site_add_method(site, site->klass, 0, "m", "()V");
    if (site->broken) method->access = ANY_INT(site, ACC_NATIVE, ACC_ABSTRACT);
}

static void arguments_fit_locals(Site *site) {
    bool is_static = site_coin(site);
    const char *descriptor = ANY_TEXT(site, "(I)V", "(J)V", "(ID)V", "([J)V");
    site_begin_method(site, is_static ? ACC_STATIC : 0, "m", descriptor);
    site->code.code->max_locals.value = descriptor_argument_slots(descriptor) + !is_static - site->broken;
}

/* Code of the greatest length is slow to run, and so comes seldom. */
static void code_length(Site *site) {
    int length = random_percent(site->random, 25) ? UINT16_MAX + site->broken : !site->broken;
    site->open_ended = length == 0;
    for (int i = 1; i < length; i++) emit(&site->code, OP_nop);
}

/* The last attribute within the Code attribute ends before that does, or after. */
static void code_attribute_length(Site *site) {
    attribute_put(site->arena, attribute_add(site->arena, &site->code.code->attributes, "Unknown"), 0, 1);
    uint8_t *file = site_freeze(site);
    if (site->broken) store_u4(file + site_code_part(site)->attributes.parts.items[0].start + 2, ANY_INT(site, 0, 2));
}

/* Writes `nop; return; athrow` with a handler for all of it but the last byte, and returns that row. */
enum { GUARDED_LENGTH = 3 };
static uint8_t *freeze_with_handler(Site *site) {
    Label start = label_here(&site->code);
    EMIT(site, OP_nop, OP_return);
    Label handler = label_here(&site->code);
    EMIT(site, OP_athrow);
    add_handler(&site->code, start, handler, handler, ANY_TEXT(site, NULL, THROWABLE_CLASS));
    uint8_t *file = site_freeze(site);
    return file + site_code_part(site)->handlers.parts.items[0].start;
}

static void handler_range(Site *site) {
    uint8_t *row = freeze_with_handler(site);
    if (site_coin(site))
        store_u2(row + END_PC,
                 site->broken ? ANY_INT(site, 0, GUARDED_LENGTH + 1, UINT16_MAX) : ANY_INT(site, 1, GUARDED_LENGTH));
    else
        store_u2(row + START_PC, site->broken ? ANY_INT(site, GUARDED_LENGTH - 1, GUARDED_LENGTH) : 1);
}

static void handler_offset(Site *site) {
    uint8_t *row = freeze_with_handler(site);
    if (site->broken) store_u2(row + HANDLER_PC, ANY_INT(site, GUARDED_LENGTH, UINT16_MAX));
}

static void catch_type(Site *site) {
    uint8_t *row = freeze_with_handler(site);
    if (site->broken)
        store_u2(row + CATCH_TYPE, ANY_INT(site, 1, (int)site->outline.constants.parts.count, UINT16_MAX));
}

/* The probe's code is one byte long. */
static AttributeModel *add_table(Site *site, const char *name) {
    AttributeModel *table = attribute_add(site->arena, &site->code.code->attributes, name);
    attribute_put(site->arena, table, 1, 2);
    return table;
}

static void line_offset(Site *site) {
    AttributeModel *table = add_table(site, "LineNumberTable");
    attribute_put(site->arena, table, site->broken ? ANY_INT(site, 1, UINT16_MAX) : 0, 2);
    attribute_put(site->arena, table, 7, 2);
}

typedef struct {
    bool generic;
    int start, length, local;
    const char *name, *type;
} Variable;

static void add_variable(Site *site, Variable variable) {
    AttributeModel *table = add_table(site, variable.generic ? "LocalVariableTypeTable" : "LocalVariableTable");
    attribute_put(site->arena, table, variable.start, 2);
    attribute_put(site->arena, table, variable.length, 2);
    attribute_put_symbol(site->arena, table, site_utf8(site, variable.name ? variable.name : "v"));
    attribute_put_symbol(site->arena, table, site_utf8(site, variable.type ? variable.type : "I"));
    attribute_put(site->arena, table, variable.local, 2);
}

static void local_range(Site *site) {
    Variable variable = {.generic = site_version(site) >= 49 && site_coin(site)};
    if (site_coin(site))
        variable.start = site->broken;
    else
        variable.length = site->broken ? ANY_INT(site, 2, UINT16_MAX) : 1;
    add_variable(site, variable);
}

static void local_index(Site *site) {
    const char *type = ANY_TEXT(site, "I", "J", "D", "[J");
    add_variable(site, (Variable){.type = type, .local = ROOMY_LIMIT - type_slots(*type) + site->broken});
}

/* A variable that is not the one with all fields zero. Its type does not tell it apart. */
static Variable other_variable(Site *site) {
    return ANY_OF(site, Variable, {.length = 1}, {.local = 1}, {.name = "w"});
}

/* The one with all fields zero, at times behind another that both tables have. */
static void add_first_variables(Site *site) {
    if (site_coin(site)) {
        Variable bystander = {.name = "x", .length = site_coin(site)};
        add_variable(site, bystander);
        bystander.generic = true;
        add_variable(site, bystander);
    }
    add_variable(site, (Variable){0});
}

static void duplicate_local(Site *site) {
    add_first_variables(site);
    if (site->broken && site_coin(site)) {
        add_variable(site, (Variable){.generic = true});
        add_variable(site, (Variable){.generic = true});
    } else {
        add_variable(site,
                     site_offends(site, 48) ? (Variable){.type = ANY_TEXT(site, "I", "F")} : other_variable(site));
    }
}

static void local_type_unmatched(Site *site) {
    add_first_variables(site);
    Variable generic = site_offends(site, 48) ? other_variable(site) : (Variable){.type = "TT;"};
    generic.generic = true;
    add_variable(site, generic);
}

static const Breach rows[] = {
    {FORMAT_RULE(missing_code), ALL_VERSIONS, missing_code, 1},
    {FORMAT_RULE(unwanted_code), ALL_VERSIONS, unwanted_code, 1},
    {FORMAT_RULE(arguments_fit_locals), ALL_VERSIONS, arguments_fit_locals, 1},
    {FORMAT_RULE(code_length), ALL_VERSIONS, code_length, 1},
    {FORMAT_RULE(attribute_length), ALL_VERSIONS, code_attribute_length, 1},
    {FORMAT_RULE(handler_range), ALL_VERSIONS, handler_range, 1},
    {FORMAT_RULE(handler_offset), ALL_VERSIONS, handler_offset, 1},
    {FORMAT_RULE(catch_type), ALL_VERSIONS, catch_type, 1},
    {FORMAT_RULE(line_offset), ALL_VERSIONS, line_offset, 1},
    {FORMAT_RULE(local_range), ALL_VERSIONS, local_range, 1},
    {FORMAT_RULE(local_index), ALL_VERSIONS, local_index, 1},
    {FORMAT_RULE(duplicate_local), SINCE(49), duplicate_local, 1},
    {FORMAT_RULE(local_type_unmatched), SINCE(49), local_type_unmatched, 1},
};
const BreachTable code_breaches = {rows, COUNT_OF(rows)};
