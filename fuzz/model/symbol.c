#include "fuzz/model/symbol.h"

#include <string.h>

static const Symbol *keep(Arena *arena, Symbol symbol) {
    Symbol *kept = ARENA_NEW(arena, Symbol, 1);
    *kept = symbol;
    return kept;
}

const Symbol *symbol_int(Arena *arena, int32_t value) {
    return symbol_number(arena, CONSTANT_Integer, (uint32_t)value);
}

const Symbol *symbol_long(Arena *arena, int64_t value) { return symbol_number(arena, CONSTANT_Long, (uint64_t)value); }

const Symbol *symbol_number(Arena *arena, ConstantTag tag, uint64_t bits) {
    return keep(arena, (Symbol){.tag = tag, .bits = tag_is_wide(tag) ? bits : (uint32_t)bits});
}

const Symbol *symbol_text(Arena *arena, ConstantTag tag, const char *text) {
    return keep(arena, (Symbol){.tag = tag, .text = text});
}

const Symbol *symbol_class(Arena *arena, const char *name) { return symbol_text(arena, CONSTANT_Class, name); }

const Symbol *symbol_member(Arena *arena, ConstantTag tag, const char *owner, const char *name,
                            const char *descriptor) {
    return keep(arena, (Symbol){.tag = tag, .text = owner, .name = name, .descriptor = descriptor});
}

const Symbol *symbol_handle(Arena *arena, ReferenceKind kind, const Symbol *member) {
    return keep(arena, (Symbol){.tag = CONSTANT_MethodHandle, .kind = kind, .target = member});
}

const Symbol *symbol_dynamic(Arena *arena, ConstantTag tag, const char *name, const char *descriptor,
                             const Symbol *bootstrap, const Symbol *const *arguments, size_t argument_count) {
    void *copy = arena_copy(arena, (const void *)arguments, argument_count * sizeof *arguments);
    return keep(arena, (Symbol){.tag = tag,
                                .name = name,
                                .descriptor = descriptor,
                                .target = bootstrap,
                                .arguments = (const Symbol *const *)copy,
                                .argument_count = argument_count});
}

const char *symbol_value_type(const Symbol *symbol) {
    switch (symbol->tag) {
    case CONSTANT_Integer: return "I";
    case CONSTANT_Float: return "F";
    case CONSTANT_Long: return "J";
    case CONSTANT_Double: return "D";
    case CONSTANT_Class: return "Ljava/lang/Class;";
    case CONSTANT_String: return "Ljava/lang/String;";
    case CONSTANT_MethodHandle: return "Ljava/lang/invoke/MethodHandle;";
    case CONSTANT_MethodType: return "Ljava/lang/invoke/MethodType;";
    case CONSTANT_Dynamic: return symbol->descriptor;
    default: return NULL;
    }
}

/* As descriptor_skip, but NULL where no field descriptor starts. */
static const char *checked_skip(const char *type) {
    while (*type == '[') type++;
    if (*type == 'L') return (type = strchr(type, ';')) ? type + 1 : NULL;
    return *type && strchr("BCDFIJSZ", *type) ? type + 1 : NULL;
}

bool is_field_descriptor(const char *text) { return (text = checked_skip(text)) && !*text; }

bool is_method_descriptor(const char *text) {
    if (*text++ != '(') return false;
    while (text && *text != ')') text = checked_skip(text);
    return text && (strcmp(text, ")V") == 0 || is_field_descriptor(text + 1));
}
