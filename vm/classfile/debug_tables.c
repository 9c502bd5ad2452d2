#include "vm/classfile/debug_tables.h"

#include "vm/classfile/attributes.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/names.h"

enum { LINE_SIZE = 4, LOCAL_SIZE = 10 };

static LocalVariable take_local(Reader *reader, AttributeKind kind) {
    const uint8_t *at = take_bytes(reader, LOCAL_SIZE).data;
    return (LocalVariable){read_u2(at),     read_u2(at + 2), read_u2(at + 4),
                           read_u2(at + 6), read_u2(at + 8), kind == ATTRIBUTE_LocalVariableTypeTable};
}

static bool check_lines(Parser *parser, const Code *code) {
    for (Reader body = {0}; next_attribute(parser->file, code->attributes, ATTRIBUTE_LineNumberTable, &body);) {
        uint16_t count;
        if (!take_count(parser, &body, LINE_SIZE, &count)) return false;
        for (uint32_t index = 0; index < count; index++)
            if (read_u2(take_bytes(&body, LINE_SIZE).data) >= code->code.length)
                return REJECT(parser, line_offset, "Invalid pc in LineNumberTable");
        if (!is_used_up(parser, &body)) return false;
    }
    return true;
}

/* A generic type is a signature, which only reflection would read. */
static bool check_local(Parser *parser, const Code *code, LocalVariable local) {
    if (local.start >= code->code.length || (size_t)local.start + local.length > code->code.length)
        return REJECT(parser, local_range, "Local variable %u has a range outside the code", local.index);
    if (!has_tag(parser, local.name, CONSTANT_Utf8) || !has_tag(parser, local.type, CONSTANT_Utf8))
        return REJECT(parser, local_constants, "Local variable %u has an invalid name or type index", local.index);
    if (!check_field_name(parser, local.name)) return false;
    if (!local.is_generic && !check_field_descriptor(parser, local.type)) return false;
    int slots = local.is_generic ? 1 : type_slots(*pool_utf8(parser->file, local.type));
    return REQUIRE(parser, fits_locals(parser, code, local.index + slots), local_index,
                   "Local variable %u is beyond max_locals %u", local.index, code->max_locals);
}

/* Checks each table of one kind, and leaves in `keys` what identifies each entry: all of it but the type. */
static bool check_locals(Parser *parser, const Code *code, AttributeKind kind, Keys *keys) {
    keys->count = 0;
    for (Reader body = {0}; next_attribute(parser->file, code->attributes, kind, &body);) {
        uint16_t count;
        if (!take_count(parser, &body, LOCAL_SIZE, &count)) return false;
        for (uint32_t index = 0; index < count; index++) {
            LocalVariable local = take_local(&body, kind);
            if (!check_local(parser, code, local)) return false;
            VEC_PUSH(*keys, (uint64_t)local.start << 48 | (uint64_t)local.length << 32 | (uint64_t)local.index << 16 |
                                local.name);
        }
        if (!is_used_up(parser, &body)) return false;
    }
    return true;
}

static const char *name_in_key(const Parser *parser, uint64_t key) { return pool_utf8(parser->file, (uint16_t)key); }

static bool match_locals(Parser *parser, Keys *locals, Keys *types) {
    const uint64_t *repeat = sort_and_find_repeat(locals);
    if (!repeat) repeat = sort_and_find_repeat(types);
    if (repeat)
        return REJECT(parser, duplicate_local, "Local variable %s is listed twice", name_in_key(parser, *repeat));
    size_t next = 0;
    VEC_FOREACH (type, *types) {
        while (next < locals->count && locals->items[next] < *type) next++;
        if (next == locals->count || locals->items[next] != *type)
            return REJECT(parser, local_type_unmatched, "Local variable %s is only in the LocalVariableTypeTable",
                          name_in_key(parser, *type));
    }
    return true;
}

bool check_debug_tables(Parser *parser, const Code *code) {
    Keys *locals = &parser->local_keys;
    Keys *types = &parser->local_type_keys;
    if (!check_lines(parser, code)) return false;
    if (!code->has_variables) return true;
    if (!check_locals(parser, code, ATTRIBUTE_LocalVariableTable, locals) ||
        !check_locals(parser, code, ATTRIBUTE_LocalVariableTypeTable, types))
        return false;
    return locals->count == 0 || !since_version(parser, 49) || match_locals(parser, locals, types);
}

/* Entries come in any order. As on HotSpot, the first that starts at the offset wins, or else the last of those that
 * start nearest before it. */
int code_line(const ClassFile *file, const Code *code, uint32_t offset) {
    int line = -1;
    uint32_t nearest = 0;
    for (Reader body = {0}; next_attribute(file, code->attributes, ATTRIBUTE_LineNumberTable, &body);) {
        for (uint32_t left = take_u2(&body); left > 0; left--) {
            uint16_t start = take_u2(&body);
            uint16_t number = take_u2(&body);
            if (start == offset) return number;
            if (start > offset || start < nearest) continue;
            nearest = start;
            line = number;
        }
    }
    return line;
}

bool code_find_variable(const ClassFile *file, const Code *code, VariableTest *matches, const void *user,
                        LocalVariable *found) {
    if (!code->has_variables) return false;
    for (AttributeKind kind = ATTRIBUTE_LocalVariableTable; kind <= ATTRIBUTE_LocalVariableTypeTable; kind++)
        for (Reader body = {0}; next_attribute(file, code->attributes, kind, &body);)
            for (uint32_t left = take_u2(&body); left > 0; left--)
                if (matches(*found = take_local(&body, kind), user)) return true;
    return false;
}

/* `user` is a LocalVariable whose start is the offset. */
static bool covers(LocalVariable variable, const void *user) {
    const LocalVariable *wanted = user;
    return variable.index == wanted->index && variable_covers(variable, wanted->start);
}

const char *code_local_name(const ClassFile *file, const Code *code, uint32_t offset, uint16_t local) {
    LocalVariable wanted = {.start = (uint16_t)offset, .index = local}, found;
    return code_find_variable(file, code, covers, &wanted, &found) ? pool_utf8(file, found.name) : NULL;
}
