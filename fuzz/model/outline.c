#include "fuzz/model/outline.h"

#include "fuzz/model/symbol.h"

typedef struct {
    Arena *arena;
    Outline *outline;
    Input in;
} Outliner;

typedef void PartScanner(Outliner *outliner, Part *part);

/* The size after the tag, or for a Utf8 that of its length. */
static const uint8_t operand_sizes[] = {
    [CONSTANT_Utf8] = 2,        [CONSTANT_Integer] = 4,      [CONSTANT_Float] = 4,
    [CONSTANT_Long] = 8,        [CONSTANT_Double] = 8,       [CONSTANT_Class] = 2,
    [CONSTANT_String] = 2,      [CONSTANT_Fieldref] = 4,     [CONSTANT_Methodref] = 4,
    [CONSTANT_NameAndType] = 4, [CONSTANT_MethodHandle] = 3, [CONSTANT_InterfaceMethodref] = 4,
    [CONSTANT_MethodType] = 2,  [CONSTANT_Dynamic] = 4,      [CONSTANT_InvokeDynamic] = 4,
    [CONSTANT_Module] = 2,      [CONSTANT_Package] = 2,
};

ConstantTag outline_tag(const Outline *outline, uint32_t index) {
    if (index >= outline->constants.parts.count) return CONSTANT_Unusable;
    const Part *entry = &outline->constants.parts.items[index];
    return entry->start == entry->end ? CONSTANT_Unusable : outline->bytes.data[entry->start];
}

const uint8_t *outline_operands(const Outline *outline, uint32_t index) {
    return outline->bytes.data + outline->constants.parts.items[index].start + 1;
}

Bytes outline_utf8(const Outline *outline, uint32_t index) {
    if (outline_tag(outline, index) != CONSTANT_Utf8) return (Bytes){0};
    const uint8_t *operands = outline_operands(outline, index);
    return (Bytes){operands + 2, read_u2(operands)};
}

const char *outline_class_name(Arena *arena, const Outline *outline, uint32_t index) {
    if (outline_tag(outline, index) != CONSTANT_Class) return NULL;
    Bytes text = outline_utf8(outline, read_u2(outline_operands(outline, index)));
    return text.data ? arena_string(arena, (const char *)text.data, text.length) : NULL;
}

static uint16_t begin_table(Input *in, PartTable *table) {
    uint16_t count = take_u2(in);
    if (!in->failed) table->count_at = in->at - 2;
    return count;
}

static void scan_constants(Outliner *outliner, PartTable *table) {
    Input *in = &outliner->in;
    uint16_t count = begin_table(in, table);
    bool filler = true;
    while (table->parts.count < count) {
        Part entry = {.start = in->at};
        uint8_t tag = filler ? CONSTANT_Unusable : take_u1(in);
        in->failed |= !filler && (tag >= COUNT_OF(operand_sizes) || !operand_sizes[tag]);
        if (in->failed || !input_skip(in, tag == CONSTANT_Utf8 ? take_u2(in) : operand_sizes[tag])) return;
        entry.end = in->at;
        LIST_PUSH(outliner->arena, table->parts, entry);
        filler = tag_is_wide(tag);
    }
    in->failed |= filler;
}

static void scan_table(Outliner *outliner, PartTable *table, PartScanner *scan) {
    for (uint16_t left = begin_table(&outliner->in, table); left > 0; left--) {
        Part part = {.start = outliner->in.at};
        scan(outliner, &part);
        if (outliner->in.failed) return;
        part.end = outliner->in.at;
        LIST_PUSH(outliner->arena, table->parts, part);
    }
}

static void scan_interface(Outliner *outliner, Part *part) { input_skip(&outliner->in, 2); }
static void scan_handler(Outliner *outliner, Part *part) { input_skip(&outliner->in, 8); }

static void scan_attribute(Outliner *outliner, Part *part) {
    input_skip(&outliner->in, 2);
    input_skip(&outliner->in, take_u4(&outliner->in));
}

static void scan_method_attribute(Outliner *outliner, Part *part) {
    scan_attribute(outliner, part);
    if (outliner->in.failed) return;
    Bytes name = outline_utf8(outliner->outline, read_u2(outliner->in.data + part->start));
    if (name.length != strlen("Code") || memcmp(name.data, "Code", name.length) != 0) return;
    Outliner inner = *outliner;
    inner.in = (Input){outliner->in.data, part->start + ATTRIBUTE_HEADER_SIZE, outliner->in.at, false};
    input_skip(&inner.in, 4);
    input_skip(&inner.in, take_u4(&inner.in));
    scan_table(&inner, &part->handlers, scan_handler);
    scan_table(&inner, &part->attributes, scan_attribute);
    part->is_code = input_is_spent(&inner.in);
}

static void scan_field(Outliner *outliner, Part *part) {
    input_skip(&outliner->in, 6);
    scan_table(outliner, &part->attributes, scan_attribute);
}

static void scan_method(Outliner *outliner, Part *part) {
    input_skip(&outliner->in, 6);
    scan_table(outliner, &part->attributes, scan_method_attribute);
}

Outline outline_class(Arena *arena, Bytes bytes) {
    Outline outline = {.bytes = bytes};
    Outliner outliner = {arena, &outline, {bytes.data, 0, bytes.length, false}};
    input_skip(&outliner.in, 8);
    scan_constants(&outliner, &outline.constants);
    if (input_skip(&outliner.in, 6)) outline.header_at = outliner.in.at - 6;
    scan_table(&outliner, &outline.interfaces, scan_interface);
    scan_table(&outliner, &outline.fields, scan_field);
    scan_table(&outliner, &outline.methods, scan_method);
    scan_table(&outliner, &outline.attributes, scan_attribute);
    outline.complete = input_is_spent(&outliner.in);
    return outline;
}
