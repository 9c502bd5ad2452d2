#include "fuzz/model/attribute.h"

#include "fuzz/model/output.h"

AttributeModel *attribute_add(Arena *arena, AttributeList *list, const char *name) {
    LIST_PUSH(arena, *list, (AttributeModel){.name = name});
    return &VEC_LAST(*list);
}

AttributeModel *attribute_find(const AttributeList *list, const char *name) {
    VEC_FOREACH (attribute, *list)
        if (strcmp(attribute->name, name) == 0) return attribute;
    return NULL;
}

void attribute_remove(AttributeList *list, const char *name) {
    LIST_KEEP(attribute, *list, strcmp(attribute->name, name) != 0);
}

void attribute_put(Arena *arena, AttributeModel *attribute, uint32_t value, int size) {
    while (size-- > 0) LIST_PUSH(arena, attribute->body, (uint8_t)(value >> 8 * size));
}

void attribute_put_symbol(Arena *arena, AttributeModel *attribute, const Symbol *symbol) {
    if (symbol) LIST_PUSH(arena, attribute->uses, (SymbolUse){(uint32_t)attribute->body.count, symbol});
    attribute_put(arena, attribute, 0, 2);
}

void attribute_add_symbol(Arena *arena, AttributeList *list, const char *name, const Symbol *symbol) {
    attribute_put_symbol(arena, attribute_add(arena, list, name), symbol);
}

/* For an attribute that is a count and that many rows: counts one more, which the caller then appends. */
static AttributeModel *begin_row(Arena *arena, AttributeList *list, const char *name) {
    AttributeModel *table = attribute_find(list, name);
    if (!table) table = attribute_add(arena, list, name);
    while (table->body.count < 2) attribute_put(arena, table, 0, 1);
    store_u2(table->body.items, read_u2(table->body.items) + 1U);
    return table;
}

static void put_text(Arena *arena, AttributeModel *attribute, ConstantTag tag, const char *text) {
    attribute_put_symbol(arena, attribute, text ? symbol_text(arena, tag, text) : NULL);
}

void attribute_add_class(Arena *arena, AttributeList *list, const char *name, const char *class_name) {
    put_text(arena, begin_row(arena, list, name), CONSTANT_Class, class_name);
}

void attribute_add_inner_class(Arena *arena, AttributeList *list, const char *inner, const char *outer,
                               const char *simple_name, uint16_t access) {
    AttributeModel *table = begin_row(arena, list, "InnerClasses");
    put_text(arena, table, CONSTANT_Class, inner);
    put_text(arena, table, CONSTANT_Class, outer);
    put_text(arena, table, CONSTANT_Utf8, simple_name);
    attribute_put(arena, table, access, 2);
}

void attribute_add_record_component(Arena *arena, AttributeList *list, const char *name, const char *descriptor) {
    AttributeModel *table = begin_row(arena, list, "Record");
    put_text(arena, table, CONSTANT_Utf8, name);
    put_text(arena, table, CONSTANT_Utf8, descriptor);
    attribute_put(arena, table, 0, 2);
}
