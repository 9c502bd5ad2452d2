#include "fuzz/model/pool_reader.h"

typedef struct ReadEntry {
    const Symbol *symbol;
    uint32_t weight; /* the symbols in it, with those that it shares counted each time */
    bool begun;
} ReadEntry;

/* Symbols are walked as trees, so these bound the depth and the work of every later walk. */
enum { DEEPEST_NESTING = 64, HEAVIEST_SYMBOL = 4096 };

static const Symbol *read_nested(PoolReader *reader, uint32_t index, int depth);

const char *read_text(PoolReader *reader, uint32_t index, ConstantTag tag) {
    const Symbol *symbol = outline_tag(reader->outline, index) == tag ? read_symbol(reader, index) : NULL;
    return symbol ? symbol->text : NULL;
}

static bool read_utf8(PoolReader *reader, uint32_t index, Symbol *symbol) {
    Bytes text = outline_utf8(reader->outline, index);
    symbol->text = arena_string(reader->arena, (const char *)text.data, text.length);
    return strlen(symbol->text) == text.length;
}

static bool read_name_and_type(PoolReader *reader, uint32_t index, Symbol *symbol) {
    const Symbol *pair =
        outline_tag(reader->outline, index) == CONSTANT_NameAndType ? read_symbol(reader, index) : NULL;
    if (!pair) return false;
    symbol->name = pair->name;
    symbol->descriptor = pair->descriptor;
    return true;
}

static const Symbol *read_part_of(PoolReader *reader, uint32_t whole, uint32_t index, int depth) {
    const Symbol *part = read_nested(reader, index, depth + 1);
    if (part) reader->entries[whole].weight += reader->entries[index].weight;
    return reader->entries[whole].weight <= HEAVIEST_SYMBOL ? part : NULL;
}

static bool read_dynamic(PoolReader *reader, uint32_t index, Symbol *symbol, int depth) {
    const uint8_t *operands = outline_operands(reader->outline, index);
    if (!reader->bootstraps.count || read_u2(operands) >= reader->bootstraps.count) return false;
    const uint8_t *row = reader->outline->bytes.data + reader->bootstraps.items[read_u2(operands)];
    symbol->argument_count = read_u2(row + 2);
    if (symbol->argument_count > HEAVIEST_SYMBOL) return false;
    const Symbol **arguments = ARENA_NEW(reader->arena, const Symbol *, symbol->argument_count);
    for (size_t i = 0; i < symbol->argument_count; i++)
        if (!(arguments[i] = read_part_of(reader, index, read_u2(row + 4 + 2 * i), depth))) return false;
    symbol->arguments = arguments;
    symbol->target = read_part_of(reader, index, read_u2(row), depth);
    if (symbol->tag == CONSTANT_Dynamic) symbol->bits = index;
    return symbol->target && read_name_and_type(reader, read_u2(operands + 2), symbol);
}

static bool fill_symbol(PoolReader *reader, uint32_t index, Symbol *symbol, int depth) {
    const uint8_t *operands = outline_operands(reader->outline, index);
    switch (symbol->tag) {
    case CONSTANT_Utf8: return read_utf8(reader, index, symbol);
    case CONSTANT_Integer:
    case CONSTANT_Float:
    case CONSTANT_Long:
    case CONSTANT_Double: symbol->bits = tag_is_wide(symbol->tag) ? read_u8(operands) : read_u4(operands); return true;
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref:
        symbol->text = read_text(reader, read_u2(operands), CONSTANT_Class);
        return symbol->text && read_name_and_type(reader, read_u2(operands + 2), symbol);
    case CONSTANT_NameAndType:
        symbol->name = read_text(reader, read_u2(operands), CONSTANT_Utf8);
        symbol->descriptor = read_text(reader, read_u2(operands + 2), CONSTANT_Utf8);
        return symbol->name && symbol->descriptor;
    case CONSTANT_MethodHandle:
        symbol->kind = operands[0];
        symbol->target = read_part_of(reader, index, read_u2(operands + 1), depth);
        return symbol->target != NULL;
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: return read_dynamic(reader, index, symbol, depth);
    default: symbol->text = read_text(reader, read_u2(operands), CONSTANT_Utf8); return symbol->text != NULL;
    }
}

static const Symbol *read_nested(PoolReader *reader, uint32_t index, int depth) {
    Symbol symbol = {.tag = outline_tag(reader->outline, index)};
    if (symbol.tag == CONSTANT_Unusable || depth > DEEPEST_NESTING) return NULL;
    ReadEntry *entry = &reader->entries[index];
    if (entry->begun) return entry->symbol;
    *entry = (ReadEntry){.weight = 1, .begun = true};
    if (fill_symbol(reader, index, &symbol, depth)) entry->symbol = arena_copy(reader->arena, &symbol, sizeof symbol);
    return entry->symbol;
}

const Symbol *read_symbol(PoolReader *reader, uint32_t index) { return read_nested(reader, index, 0); }

bool was_read(const PoolReader *reader, uint32_t index) { return reader->entries[index].symbol != NULL; }

const char *read_attribute_name(PoolReader *reader, const Part *attribute) {
    return read_text(reader, read_u2(reader->outline->bytes.data + attribute->start), CONSTANT_Utf8);
}

Input attribute_input(const PoolReader *reader, const Part *attribute) {
    return (Input){reader->outline->bytes.data, attribute->start + ATTRIBUTE_HEADER_SIZE, attribute->end, false};
}

PoolReader pool_reader_open(Arena *arena, Arena *scratch, const Outline *outline) {
    PoolReader reader = {
        .arena = arena, .outline = outline, .entries = ARENA_NEW(scratch, ReadEntry, outline->constants.parts.count)};
    VEC_FOREACH (attribute, outline->attributes.parts) {
        const char *name = read_attribute_name(&reader, attribute);
        if (!name || strcmp(name, "BootstrapMethods") != 0) continue;
        Input in = attribute_input(&reader, attribute);
        for (uint16_t left = take_u2(&in); left > 0 && !in.failed; left--) {
            LIST_PUSH(scratch, reader.bootstraps, in.at);
            input_skip(&in, 2);
            input_skip(&in, 2 * (size_t)take_u2(&in));
        }
        if (input_is_spent(&in))
            reader.bootstrap_attribute = attribute;
        else
            reader.bootstraps.count = 0;
        break;
    }
    return reader;
}
