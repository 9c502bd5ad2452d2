/* The opcode table, and the one decoder of bytecode. */
#pragma once

#include "vm/base/memory.h"

#include <stdbool.h>

typedef enum {
#define OPCODE(name, code, format, pops, pushes, control) OP_##name = (code),
#include "vm/classfile/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

typedef enum {
    FORMAT_NONE,
    FORMAT_BYTE,
    FORMAT_SHORT,
    FORMAT_POOL1,
    FORMAT_POOL,
    FORMAT_LOCAL,
    FORMAT_INCREMENT,
    FORMAT_BRANCH,
    FORMAT_BRANCH4,
    FORMAT_TABLESWITCH,
    FORMAT_LOOKUPSWITCH,
    FORMAT_INTERFACE,
    FORMAT_DYNAMIC,
    FORMAT_ARRAY_TYPE,
    FORMAT_DIMENSIONS,
    FORMAT_WIDE,
} OperandFormat;

typedef enum {
    CONTROL_NEXT,
    CONTROL_BRANCH,
    CONTROL_JUMP,
    CONTROL_SWITCH,
    CONTROL_JSR,
    CONTROL_RET,
    CONTROL_RETURN,
    CONTROL_THROW,
} Control;

typedef struct {
    const char *name;
    OperandFormat format;
    const char *pops, *pushes; /* see opcodes.def */
    Control control;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

typedef struct {
    uint32_t offset, length;
    Opcode opcode; /* as written; after a `wide` prefix, the opcode that it modifies */
    /* The general form: iload for iload_2, ldc for ldc_w, goto for goto_w, jsr for jsr_w. ldc2_w stays itself. */
    Opcode general;
    bool wide;
    uint16_t index; /* the local (also of iload_2 and the like) or the constant pool entry */
    /* The value of iconst_*, lconst_*, fconst_*, dconst_*, bipush and sipush; iinc's increment; newarray's type code;
     * multianewarray's dimensions; invokeinterface's count; tableswitch's lowest key. */
    int32_t value;
    int64_t target;       /* the absolute offset of a branch's target, or of a switch's default; not checked */
    uint32_t case_count;  /* of a switch */
    const uint8_t *cases; /* read them with switch_key and switch_target */
} Instruction;

/* Most instructions have at most two bytes of operands, and are decoded from this table without a branch. */
typedef struct {
    uint8_t length; /* 0 for the others */
    uint8_t general;
    uint8_t implied_index;
    int8_t implied_value;
    uint8_t shift;                        /* takes the two bytes after the opcode down to the operand */
    int8_t is_index, is_value, is_branch; /* all ones for what the operand is, or else 0 */
} ShortForm;

extern const ShortForm short_forms[256];

/* The part of decode_instruction for the others. */
bool decode_long_form(Bytes code, uint32_t offset, Instruction *instruction);

/* Returns false for an unknown opcode, a bad `wide`, a switch with a bad size, or an instruction that is cut off. */
static inline bool decode_instruction(Bytes code, uint32_t offset, Instruction *instruction) {
    if (offset >= code.length) return false;
    const uint8_t *at = code.data + offset;
    const ShortForm *form = &short_forms[*at];
    size_t available = code.length - offset;
    if (UNLIKELY(form->length - 1U >= available)) return decode_long_form(code, offset, instruction);
    uint16_t bytes = LIKELY(available > 2) ? read_u2(at + 1) : (uint16_t)(at[available - 1] << 8);
    int32_t number = (int16_t)bytes >> form->shift;
    *instruction = (Instruction){
        .offset = offset,
        .length = form->length,
        .opcode = *at,
        .general = form->general,
        .index = (uint16_t)(form->implied_index | (bytes >> form->shift & form->is_index)),
        .value = form->implied_value | (number & form->is_value),
        .target = ((int64_t)offset + number) & form->is_branch,
    };
    return true;
}

/* The same, where an instruction is known to start. */
static inline Instruction known_instruction(Bytes code, uint32_t offset) {
    Instruction instruction;
    if (!decode_instruction(code, offset, &instruction)) fatal("no instruction starts at offset %u", offset);
    return instruction;
}

int32_t switch_key(const Instruction *instruction, uint32_t index);
int64_t switch_target(const Instruction *instruction, uint32_t index);

/* The descriptor letter for newarray's type code, or 0 if there is none (JVMS table 6.5.newarray-A). */
char array_type_letter(int32_t type_code);
