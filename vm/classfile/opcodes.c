#include "vm/classfile/opcodes.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(name, code, format, pops, pushes, control)                                                              \
    [code] = {#name, FORMAT_##format, pops, pushes, CONTROL_##control},
#include "vm/classfile/opcodes.def"
#undef OPCODE
};

/* With the opcode. Switches and `wide` are at least this long. */
static const uint8_t format_lengths[] = {
    [FORMAT_NONE] = 1,      [FORMAT_BYTE] = 2,    [FORMAT_SHORT] = 3,       [FORMAT_POOL1] = 2,
    [FORMAT_POOL] = 3,      [FORMAT_LOCAL] = 2,   [FORMAT_INCREMENT] = 3,   [FORMAT_BRANCH] = 3,
    [FORMAT_BRANCH4] = 5,   [FORMAT_WIDE] = 4,    [FORMAT_TABLESWITCH] = 1, [FORMAT_LOOKUPSWITCH] = 1,
    [FORMAT_INTERFACE] = 5, [FORMAT_DYNAMIC] = 5, [FORMAT_ARRAY_TYPE] = 2,  [FORMAT_DIMENSIONS] = 4,
};

static int32_t read_s1(const uint8_t *at) { return *at < 0x80 ? *at : *at - 0x100; }
static int32_t read_s2(const uint8_t *at) { return (int16_t)read_u2(at); }
static int32_t read_s4(const uint8_t *at) { return (int32_t)read_u4(at); }

/* Loads and stores come in runs of four locals for each of the five types. */
static void decode_short_local(Instruction *instruction, Opcode first_short, Opcode first_general) {
    unsigned position = instruction->opcode - first_short;
    instruction->general = first_general + position / 4;
    instruction->index = position % 4;
}

static void decode_implied_operand(Instruction *instruction) {
    int opcode = (int)instruction->opcode;
    switch (opcode) {
    case OP_iconst_m1 ... OP_iconst_5: instruction->value = opcode - OP_iconst_0; break;
    case OP_lconst_0 ... OP_lconst_1: instruction->value = opcode - OP_lconst_0; break;
    case OP_fconst_0 ... OP_fconst_2: instruction->value = opcode - OP_fconst_0; break;
    case OP_dconst_0 ... OP_dconst_1: instruction->value = opcode - OP_dconst_0; break;
    case OP_iload_0 ... OP_aload_3: decode_short_local(instruction, OP_iload_0, OP_iload); break;
    case OP_istore_0 ... OP_astore_3: decode_short_local(instruction, OP_istore_0, OP_istore); break;
    default: break;
    }
}

static bool decode_wide(const uint8_t *at, size_t available, Instruction *instruction) {
    if (at[1] >= OPCODE_COUNT) return false;
    instruction->opcode = instruction->general = at[1];
    instruction->wide = true;
    instruction->index = read_u2(at + 2);
    if (instruction->opcode != OP_iinc) return opcode_table[at[1]].format == FORMAT_LOCAL;
    instruction->length = 6;
    if (available < instruction->length) return false;
    instruction->value = read_s2(at + 4);
    return true;
}

static bool decode_switch(Bytes code, Instruction *instruction) {
    bool is_table = instruction->opcode == OP_tableswitch;
    size_t header = align_up(instruction->offset + 1, 4);
    size_t cases = header + (is_table ? 12 : 8);
    if (cases > code.length) return false;
    const uint8_t *at = code.data + header;
    int64_t count = is_table ? (int64_t)read_s4(at + 8) - read_s4(at + 4) + 1 : read_s4(at + 4);
    if (count < (is_table ? 1 : 0)) return false;
    uint64_t end = cases + (uint64_t)count * (is_table ? 4 : 8);
    if (end > code.length) return false;
    instruction->length = (uint32_t)(end - instruction->offset);
    instruction->target = (int64_t)instruction->offset + read_s4(at);
    instruction->value = is_table ? read_s4(at + 4) : 0;
    instruction->case_count = (uint32_t)count;
    instruction->cases = code.data + cases;
    return true;
}

bool decode_instruction(Bytes code, uint32_t offset, Instruction *instruction) {
    if (offset >= code.length || code.data[offset] >= OPCODE_COUNT) return false;
    const uint8_t *at = code.data + offset;
    OperandFormat format = opcode_table[*at].format;
    *instruction = (Instruction){.offset = offset, .length = format_lengths[format], .opcode = *at, .general = *at};
    if (instruction->length > code.length - offset) return false;
    switch (format) {
    case FORMAT_NONE: decode_implied_operand(instruction); break;
    case FORMAT_BYTE: instruction->value = read_s1(at + 1); break;
    case FORMAT_SHORT: instruction->value = read_s2(at + 1); break;
    case FORMAT_ARRAY_TYPE: instruction->value = at[1]; break;
    case FORMAT_POOL1:
    case FORMAT_LOCAL: instruction->index = at[1]; break;
    case FORMAT_POOL:
    case FORMAT_DYNAMIC:
        instruction->index = read_u2(at + 1);
        if (*at == OP_ldc_w) instruction->general = OP_ldc;
        break;
    case FORMAT_INCREMENT:
        instruction->index = at[1];
        instruction->value = read_s1(at + 2);
        break;
    case FORMAT_INTERFACE:
    case FORMAT_DIMENSIONS:
        instruction->index = read_u2(at + 1);
        instruction->value = at[3];
        break;
    case FORMAT_BRANCH: instruction->target = (int64_t)offset + read_s2(at + 1); break;
    case FORMAT_BRANCH4:
        instruction->target = (int64_t)offset + read_s4(at + 1);
        instruction->general = *at == OP_goto_w ? OP_goto : OP_jsr;
        break;
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: return decode_switch(code, instruction);
    case FORMAT_WIDE: return decode_wide(at, code.length - offset, instruction);
    }
    return true;
}

int32_t switch_key(const Instruction *instruction, uint32_t index) {
    if (instruction->opcode == OP_tableswitch) return instruction->value + (int32_t)index;
    return read_s4(instruction->cases + (size_t)index * 8);
}

int64_t switch_target(const Instruction *instruction, uint32_t index) {
    size_t position = instruction->opcode == OP_tableswitch ? (size_t)index * 4 : (size_t)index * 8 + 4;
    return (int64_t)instruction->offset + read_s4(instruction->cases + position);
}

char array_type_letter(int32_t type_code) {
    static const char letters[] = {[4] = 'Z', 'C', 'F', 'D', 'B', 'S', 'I', 'J'};
    if (type_code < 0 || type_code >= (int32_t)sizeof letters) return 0;
    return letters[type_code];
}
