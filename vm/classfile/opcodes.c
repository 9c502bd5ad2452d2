#include "vm/classfile/opcodes.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(name, code, format, pops, pushes, control)                                                              \
    [code] = {#name, FORMAT_##format, pops, pushes, CONTROL_##control},
#include "vm/classfile/opcodes.def"
#undef OPCODE
};

#define IS_IN(code, first, last) ((code) >= OP_##first && (code) <= OP_##last)
#define HAS_ONE_BYTE(format) ((format) == FORMAT_BYTE || (format) == FORMAT_POOL1 || (format) == FORMAT_LOCAL)
#define HAS_TWO_BYTES(format) ((format) == FORMAT_SHORT || (format) == FORMAT_POOL || (format) == FORMAT_BRANCH)
/* Loads and stores come in runs of four locals for each of the five types. */
#define IN_RUNS(code) (IS_IN(code, iload_0, aload_3) || IS_IN(code, istore_0, astore_3))
#define PLACE_IN_RUNS(code) ((code) - ((code) < OP_istore_0 ? OP_iload_0 : OP_istore_0))
#define GENERAL(code)                                                                                                  \
    (IN_RUNS(code)        ? ((code) < OP_istore_0 ? OP_iload : OP_istore) + PLACE_IN_RUNS(code) / 4                    \
     : (code) == OP_ldc_w ? OP_ldc                                                                                     \
                          : (code))
#define IMPLIED_VALUE(code)                                                                                            \
    (IS_IN(code, iconst_m1, iconst_5)  ? (code) - OP_iconst_0                                                          \
     : IS_IN(code, lconst_0, lconst_1) ? (code) - OP_lconst_0                                                          \
     : IS_IN(code, fconst_0, fconst_2) ? (code) - OP_fconst_0                                                          \
                                       : (code) == OP_dconst_1)
#define SHORT_FORM(code, format)                                                                                       \
    {                                                                                                                  \
        .length = (format) == FORMAT_NONE ? 1                                                                          \
                  : HAS_ONE_BYTE(format)  ? 2                                                                          \
                  : HAS_TWO_BYTES(format) ? 3                                                                          \
                                          : 0,                                                                         \
        .general = GENERAL(code),                                                                                      \
        .implied_index = IN_RUNS(code) ? PLACE_IN_RUNS(code) % 4 : 0,                                                  \
        .implied_value = IMPLIED_VALUE(code),                                                                          \
        .shift = HAS_ONE_BYTE(format) ? 8 : 0,                                                                         \
        .is_index = -((format) == FORMAT_POOL1 || (format) == FORMAT_POOL || (format) == FORMAT_LOCAL),                \
        .is_value = -((format) == FORMAT_BYTE || (format) == FORMAT_SHORT),                                            \
        .is_branch = -((format) == FORMAT_BRANCH),                                                                     \
    }

const ShortForm short_forms[256] = {
#define OPCODE(name, code, format, pops, pushes, control) [code] = SHORT_FORM(code, FORMAT_##format),
#include "vm/classfile/opcodes.def"
#undef OPCODE
};

/* With the opcode. Switches and `wide` are at least this long. */
static const uint8_t long_form_lengths[] = {
    [FORMAT_INCREMENT] = 3,   [FORMAT_BRANCH4] = 5,      [FORMAT_WIDE] = 4,
    [FORMAT_TABLESWITCH] = 1, [FORMAT_LOOKUPSWITCH] = 1, [FORMAT_INTERFACE] = 5,
    [FORMAT_DYNAMIC] = 5,     [FORMAT_ARRAY_TYPE] = 2,   [FORMAT_DIMENSIONS] = 4,
};

static int32_t read_s1(const uint8_t *at) { return *at < 0x80 ? *at : *at - 0x100; }
static int32_t read_s2(const uint8_t *at) { return (int16_t)read_u2(at); }
static int32_t read_s4(const uint8_t *at) { return (int32_t)read_u4(at); }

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

bool decode_long_form(Bytes code, uint32_t offset, Instruction *instruction) {
    if (code.data[offset] >= OPCODE_COUNT) return false;
    const uint8_t *at = code.data + offset;
    OperandFormat format = opcode_table[*at].format;
    *instruction = (Instruction){.offset = offset, .length = long_form_lengths[format], .opcode = *at, .general = *at};
    if (instruction->length > code.length - offset) return false;
    switch (format) {
    case FORMAT_ARRAY_TYPE: instruction->value = at[1]; break;
    case FORMAT_DYNAMIC: instruction->index = read_u2(at + 1); break;
    case FORMAT_INCREMENT:
        instruction->index = at[1];
        instruction->value = read_s1(at + 2);
        break;
    case FORMAT_INTERFACE:
    case FORMAT_DIMENSIONS:
        instruction->index = read_u2(at + 1);
        instruction->value = at[3];
        break;
    case FORMAT_BRANCH4:
        instruction->target = (int64_t)offset + read_s4(at + 1);
        instruction->general = *at == OP_goto_w ? OP_goto : OP_jsr;
        break;
    case FORMAT_TABLESWITCH:
    case FORMAT_LOOKUPSWITCH: return decode_switch(code, instruction);
    case FORMAT_WIDE: return decode_wide(at, code.length - offset, instruction);
    default: return false; /* a short form that is cut off */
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
