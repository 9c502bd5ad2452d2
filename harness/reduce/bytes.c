/* Passes over a class file that has no model, or whose bug does not survive being written anew. They keep its counts
 * and lengths right as far as its outline goes. */
#include "harness/reduce/passes.h"

/* Bytes are marked, and go all at once, so that the outline's offsets hold until then. */
typedef struct {
    Draft *draft;
    Output *file;
    bool *gone;
} Cutter;

static Cutter cutter_open(Draft *draft, Output *file) {
    return (Cutter){draft, file, ARENA_NEW(&draft->scratch, bool, file->count)};
}

static size_t cut(Cutter *self, size_t start, size_t end) {
    memset(self->gone + start, true, end - start);
    return end - start;
}

static void cutter_close(Cutter *self) { LIST_KEEP(byte, *self->file, !self->gone[byte - self->file->items]); }

static void lower_count(Cutter *self, size_t at, uint32_t by) {
    store_u2(self->file->items + at, read_u2(self->file->items + at) - by);
}

static void lower_length(Cutter *self, size_t at, size_t by) {
    store_u4(self->file->items + at, read_u4(self->file->items + at) - (uint32_t)by);
}

/* A Code attribute whose instructions lie within it, even if its tables do not end where it does. */
static bool holds_code(const Part *attribute) { return attribute->handlers.count_at != 0; }

/* Returns how many bytes go. */
static size_t drop_from_table(Cutter *self, const PartTable *table) {
    size_t total = 0;
    VEC_FOREACH (part, table->parts) {
        bool dropped = draft_takes(self->draft);
        size_t inner = drop_from_table(self, &part->handlers);
        inner += drop_from_table(self, &part->attributes);
        if (dropped) lower_count(self, table->count_at, 1);
        if (inner && holds_code(part)) lower_length(self, part->start + 2, inner);
        total += dropped ? cut(self, part->start, part->end) : inner;
    }
    return total;
}

void drop_parts(Draft *draft, const Outline *outline, Output *file) {
    Cutter cutter = cutter_open(draft, file);
    const PartTable *tables[] = {&outline->interfaces, &outline->fields, &outline->methods, &outline->attributes};
    for (size_t i = 0; i < COUNT_OF(tables); i++) drop_from_table(&cutter, tables[i]);
    cutter_close(&cutter);
}

/* Keeps each handler's offsets on the bytes where they were. */
static void move_handlers(Cutter *self, const PartTable *handlers, size_t start, uint32_t length) {
    uint32_t *gone_before = ARENA_NEW(&self->draft->scratch, uint32_t, length + 1);
    for (uint32_t at = 0; at < length; at++) gone_before[at + 1] = gone_before[at] + self->gone[start + at];
    VEC_FOREACH (handler, handlers->parts)
        for (size_t at = handler->start; at < handler->end - 2; at += 2)
            lower_count(self, at, gone_before[MIN(read_u2(self->file->items + at), length)]);
}

static void cut_from_code(Cutter *self, const Part *attribute) {
    size_t start = attribute->start + ATTRIBUTE_HEADER_SIZE + CODE_HEADER_SIZE, gone = 0;
    Bytes code = {self->file->items + start, read_u4(self->file->items + start - 4)};
    int unit = self->draft->variant;
    for (uint32_t at = 0, length; at < code.length; at += length) {
        Instruction instruction;
        bool decoded = unit != CUT_BYTES && decode_instruction(code, at, &instruction);
        length = decoded ? instruction.length : 1;
        bool fits = unit != CUT_JUMPS || (decoded && opcode_table[instruction.general].control != CONTROL_NEXT);
        if (fits && at + length < code.length && draft_takes(self->draft))
            gone += cut(self, start + at, start + at + length);
    }
    move_handlers(self, &attribute->handlers, start, (uint32_t)code.length);
    lower_length(self, start - 4, gone);
    lower_length(self, attribute->start + 2, gone);
}

/* The last instruction stays. Jumps are not adjusted, which is why they can be made to go first. */
void cut_code(Draft *draft, const Outline *outline, Output *file) {
    Cutter cutter = cutter_open(draft, file);
    VEC_FOREACH (method, outline->methods.parts)
        VEC_FOREACH (attribute, method->attributes.parts)
            if (holds_code(attribute)) cut_from_code(&cutter, attribute);
    cutter_close(&cutter);
}

typedef struct {
    Output *file;
    const uint16_t *indexes; /* the new ones, by the old */
    size_t count;
} Renumbering;

static void renumber(const Renumbering *self, size_t at) {
    uint16_t index = read_u2(self->file->items + at);
    if (index < self->count) store_u2(self->file->items + at, self->indexes[index]);
}

static void renumber_attributes(const Renumbering *self, const PartTable *attributes) {
    VEC_FOREACH (attribute, attributes->parts) {
        renumber(self, attribute->start);
        renumber_attributes(self, &attribute->attributes);
    }
}

static void renumber_members(const Renumbering *self, const PartTable *members) {
    VEC_FOREACH (member, members->parts) {
        renumber(self, member->start + 2);
        renumber(self, member->start + 4);
        renumber_attributes(self, &member->attributes);
    }
}

static void renumber_constant(const Renumbering *self, ConstantTag tag, size_t operands) {
    bool is_dynamic = tag == CONSTANT_Dynamic || tag == CONSTANT_InvokeDynamic;
    if (tag > CONSTANT_Double && !is_dynamic) renumber(self, operands + (tag == CONSTANT_MethodHandle));
    if (tag_is_member(tag) || tag == CONSTANT_NameAndType || is_dynamic) renumber(self, operands + 2);
}

/* Indexes inside code and other attributes' bodies are not followed. */
void drop_constants(Draft *draft, const Outline *outline, Output *file) {
    Cutter cutter = cutter_open(draft, file);
    size_t count = outline->constants.parts.count;
    uint16_t *indexes = ARENA_NEW(&draft->scratch, uint16_t, count), dropped = 0;
    for (uint32_t i = 1; i < count; i++) {
        const Part *entry = &outline->constants.parts.items[i];
        indexes[i] = (uint16_t)(i - dropped);
        if (entry->start == entry->end || !draft_takes(draft)) continue;
        cut(&cutter, entry->start, entry->end);
        dropped += 1 + tag_is_wide(outline_tag(outline, i));
    }
    if (!dropped) return;
    Renumbering renumbering = {file, indexes, count};
    lower_count(&cutter, outline->constants.count_at, dropped);
    for (uint32_t i = 1; i < count; i++)
        renumber_constant(&renumbering, outline_tag(outline, i), outline->constants.parts.items[i].start + 1);
    for (size_t at = outline->header_at + 2; outline->header_at && at <= outline->header_at + 4; at += 2)
        renumber(&renumbering, at);
    VEC_FOREACH (interface, outline->interfaces.parts) renumber(&renumbering, interface->start);
    renumber_members(&renumbering, &outline->fields);
    renumber_members(&renumbering, &outline->methods);
    renumber_attributes(&renumbering, &outline->attributes);
    cutter_close(&cutter);
}

/* An entry that must keep its index becomes an empty Utf8, which refers to no other. */
void empty_constants(Draft *draft, const Outline *outline, Output *file) {
    static const uint8_t empty[] = {CONSTANT_Utf8, 0, 0};
    Cutter cutter = cutter_open(draft, file);
    VEC_FOREACH (entry, outline->constants.parts) {
        if (entry->end - entry->start <= sizeof empty || tag_is_wide(file->items[entry->start]) || !draft_takes(draft))
            continue;
        memcpy(file->items + entry->start, empty, sizeof empty);
        cut(&cutter, entry->start + sizeof empty, entry->end);
    }
    cutter_close(&cutter);
}

/* Where the outline is whole, the passes above do better. */
void delete_bytes(Draft *draft, const Outline *outline, Output *file) {
    if (!outline->complete) LIST_KEEP(byte, *file, !draft_takes(draft));
}
