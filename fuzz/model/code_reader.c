#include "fuzz/model/code_reader.h"

#include "fuzz/model/attribute_reader.h"
#include "fuzz/model/builder.h"
#include "fuzz/model/layout.h"
#include "fuzz/model/stack_map.h"

typedef struct {
    PoolReader *reader;
    Builder builder;
    Bytes bytes;
    bool *starts;       /* by offset: a label may stand here */
    Label *labels;      /* by offset, or 0 */
    bool lost;          /* an offset was asked for where no label may stand */
    const Part *table;  /* the attribute being read */
    AttributeModel raw; /* the constants met in a stack map, in case it has to be kept as bytes */
    MapTypeList entry_locals;
} CodeReader;

static Label label_at(CodeReader *self, int64_t offset) {
    if (offset < 0 || offset > (int64_t)self->bytes.length || !self->starts[offset]) {
        self->lost = true;
        return 0;
    }
    if (!self->labels[offset]) self->labels[offset] = new_label(&self->builder);
    return self->labels[offset];
}

/* What does not decode is taken a byte at a time. */
static uint32_t length_at(Bytes code, uint32_t offset, Instruction *instruction) {
    if (decode_instruction(code, offset, instruction)) return instruction->length;
    instruction->opcode = PSEUDO_BYTE;
    return 1;
}

static Encoding encoding_of(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (instruction->wide || opcode == OP_goto_w || opcode == OP_jsr_w) return ENCODING_WIDE;
    if (opcode == OP_ldc_w && instruction->index <= UINT8_MAX) return ENCODING_WIDE;
    return opcode_table[opcode].format == FORMAT_LOCAL && instruction->index < 4 ? ENCODING_PLAIN : ENCODING_SHORTEST;
}

static void read_switch(CodeReader *self, const Instruction *instruction, Insn *insn) {
    SwitchCase *cases = ARENA_NEW(self->builder.arena, SwitchCase, instruction->case_count);
    for (uint32_t i = 0; i < instruction->case_count; i++)
        cases[i] = (SwitchCase){switch_key(instruction, i), label_at(self, switch_target(instruction, i))};
    insn->cases = cases;
    insn->case_count = instruction->case_count;
    insn->target = label_at(self, instruction->target);
    for (uint32_t at = instruction->offset + 1; at % 4; at++) insn->value |= self->bytes.data[at];
}

static void read_constant_operands(CodeReader *self, const Instruction *instruction, Insn *insn) {
    insn->symbol = read_symbol(self->reader, instruction->index);
    self->lost |= !insn->symbol;
    if (insn->opcode == OP_multianewarray) insn->value = instruction->value;
    if (!insn->symbol || (insn->opcode != OP_invokeinterface && insn->opcode != OP_invokedynamic)) return;
    uint16_t written = read_u2(self->bytes.data + instruction->offset + 3);
    /* A wrong 0 is kept by setting a bit that is not written. */
    if (written != usual_call_operands(insn)) insn->value = written | 1 << 16;
}

/* Returns false if the instruction has no model. */
static bool read_insn(CodeReader *self, const Instruction *instruction, Insn *insn) {
    if (instruction->opcode == PSEUDO_BYTE) return false;
    *insn = (Insn){.opcode = instruction->general, .encoding = encoding_of(instruction)};
    self->lost = false;
    switch (opcode_table[insn->opcode].format) {
    case FORMAT_NONE: break;
    case FORMAT_BYTE:
    case FORMAT_SHORT:
    case FORMAT_ARRAY_TYPE: insn->value = instruction->value; break;
    case FORMAT_INCREMENT: insn->value = instruction->value; __attribute__((fallthrough));
    case FORMAT_LOCAL: insn->local = instruction->index; break;
    case FORMAT_BRANCH: insn->target = label_at(self, instruction->target); break;
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: read_switch(self, instruction, insn); break;
    default: read_constant_operands(self, instruction, insn); break;
    }
    return !self->lost;
}

typedef struct {
    Insn insn;
    uint32_t offset;
} PlacedInsn;

typedef VEC(PlacedInsn) PlacedInsns;

/* Labels can be placed only when all are known, so the instructions are first read with their offsets. */
static PlacedInsns read_insns(CodeReader *self, Arena *scratch) {
    Instruction instruction;
    size_t count = 0;
    for (uint32_t at = 0; at < self->bytes.length; at += length_at(self->bytes, at, &instruction), count++)
        self->starts[at] = true;
    self->starts[self->bytes.length] = true;
    PlacedInsns insns = {ARENA_NEW(scratch, PlacedInsn, count), 0, count};
    for (uint32_t at = 0, length; at < self->bytes.length; at += length) {
        length = length_at(self->bytes, at, &instruction);
        LIST_PUSH(scratch, insns, (PlacedInsn){.offset = at});
        if (read_insn(self, &instruction, &VEC_LAST(insns).insn)) continue;
        insns.count--;
        for (uint32_t i = at; i < at + length; i++)
            LIST_PUSH(scratch, insns, (PlacedInsn){{.opcode = PSEUDO_BYTE, .value = self->bytes.data[i]}, i});
    }
    return insns;
}

static void emit_insns(CodeReader *self, const PlacedInsns *insns) {
    enum { ROOM_FOR_EDITS = 8 };
    CodeModel *code = self->builder.code;
    size_t room = insns->count + code->label_count + ROOM_FOR_EDITS;
    code->insns = (InsnList){ARENA_NEW(self->builder.arena, Insn, room), 0, room};
    VEC_FOREACH (placed, *insns) {
        if (self->labels[placed->offset]) bind_label(&self->builder, self->labels[placed->offset]);
        LIST_PUSH(self->builder.arena, code->insns, placed->insn);
    }
    if (self->labels[self->bytes.length]) bind_label(&self->builder, self->labels[self->bytes.length]);
}

static bool read_handlers(CodeReader *self, const PartTable *handlers) {
    self->lost = false;
    VEC_FOREACH (part, handlers->parts) {
        const uint8_t *row = self->reader->outline->bytes.data + part->start;
        const char *catch_type = read_text(self->reader, read_u2(row + 6), CONSTANT_Class);
        self->lost |= read_u2(row + 6) && !catch_type;
        Label start = label_at(self, read_u2(row)), end = label_at(self, read_u2(row + 2));
        add_handler(&self->builder, start, end, label_at(self, read_u2(row + 4)), catch_type);
    }
    return !self->lost;
}

static bool read_lines(CodeReader *self, Input *in) {
    for (uint16_t left = take_u2(in); left > 0 && !in->failed; left--) {
        Label start = label_at(self, take_u2(in));
        LIST_PUSH(self->builder.arena, self->builder.code->lines, (LineModel){start, take_u2(in)});
    }
    return input_is_spent(in);
}

static bool read_variable_rows(CodeReader *self, Input *in, bool generic) {
    for (uint16_t left = take_u2(in); left > 0 && !in->failed; left--) {
        uint32_t start = take_u2(in);
        VariableModel variable = {.start = label_at(self, start), .generic = generic};
        variable.end = label_at(self, start + take_u2(in));
        variable.name = read_text(self->reader, take_u2(in), CONSTANT_Utf8);
        variable.type = read_text(self->reader, take_u2(in), CONSTANT_Utf8);
        variable.local = take_u2(in);
        if (!variable.name || !variable.type) return false;
        LIST_PUSH(self->builder.arena, self->builder.code->variables, variable);
    }
    return input_is_spent(in);
}

static bool read_variables(CodeReader *self, Input *in) { return read_variable_rows(self, in, false); }
static bool read_variable_types(CodeReader *self, Input *in) { return read_variable_rows(self, in, true); }

static const char *frame_class_name(void *user, const Input *in, uint16_t index) {
    CodeReader *self = user;
    const Symbol *symbol = read_symbol(self->reader, index);
    if (!symbol) return NULL;
    SymbolUse use = {(uint32_t)(in->at - 2 - self->table->start - ATTRIBUTE_HEADER_SIZE), symbol};
    LIST_PUSH(self->builder.arena, self->raw.uses, use);
    return symbol->tag == CONSTANT_Class ? symbol->text : NULL;
}

static void label_creations(CodeReader *self, MapTypeList *types) {
    VEC_FOREACH (type, *types)
        if (type->tag == ITEM_Uninitialized) type->creation = label_at(self, type->creation);
}

static bool read_stack_map(CodeReader *self, Input *in) {
    CodeModel *code = self->builder.code;
    if (code->stack_map == STACK_MAP_DECLARED ||
        !stack_map_decode(self->builder.arena, in, (MapNames){self, frame_class_name}, self->entry_locals, code))
        return false;
    VEC_FOREACH (frame, code->frames) {
        frame->at = label_at(self, frame->at);
        label_creations(self, &frame->locals);
        label_creations(self, &frame->stack);
    }
    code->stack_map = STACK_MAP_DECLARED;
    return code->frames.count > 0;
}

static const struct {
    const char *name;
    bool (*read)(CodeReader *self, Input *in);
} tables[] = {
    {"LineNumberTable", read_lines},
    {"LocalVariableTable", read_variables},
    {"LocalVariableTypeTable", read_variable_types},
    {"StackMapTable", read_stack_map},
};

static bool read_table(CodeReader *self, const char *name) {
    CodeModel *code = self->builder.code, before = *code;
    Input in = attribute_input(self->reader, self->table);
    self->lost = false;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (strcmp(tables[i].name, name) == 0 && tables[i].read(self, &in) && !self->lost) return true;
    before.label_count = code->label_count;
    *code = before;
    return false;
}

static bool read_code_attributes(CodeReader *self, const PartTable *attributes) {
    VEC_FOREACH (part, attributes->parts) {
        const char *name = read_attribute_name(self->reader, part);
        if (!name) return false;
        self->table = part;
        self->raw = (AttributeModel){0};
        if (read_table(self, name)) continue;
        AttributeModel *kept = read_attribute(self->reader, part, &self->builder.code->attributes);
        if (self->raw.uses.count) kept->uses = self->raw.uses;
    }
    return true;
}

CodeModel *read_code(PoolReader *reader, Arena *scratch, const char *class_name, const MemberModel *method,
                     const Part *part) {
    const uint8_t *header = reader->outline->bytes.data + part->start + ATTRIBUTE_HEADER_SIZE;
    Bytes bytes = {header + CODE_HEADER_SIZE, read_u4(header + 4)};
    if (bytes.length > LONGEST_CODE) return NULL;
    CodeModel *code = ARENA_NEW(reader->arena, CodeModel, 1);
    code->max_stack = (Limit){true, read_u2(header)};
    code->max_locals = (Limit){true, read_u2(header + 2)};
    code->stack_map = STACK_MAP_ABSENT;
    CodeReader self = {.reader = reader,
                       .builder = {reader->arena, code},
                       .bytes = bytes,
                       .starts = ARENA_NEW(scratch, bool, bytes.length + 1),
                       .labels = ARENA_NEW(scratch, Label, bytes.length + 1),
                       .entry_locals = stack_map_entry_locals(reader->arena, class_name, method)};
    PlacedInsns insns = read_insns(&self, scratch);
    if (!read_handlers(&self, &part->handlers) || !read_code_attributes(&self, &part->attributes)) return NULL;
    emit_insns(&self, &insns);
    return code;
}
