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

/* Returns false for an unknown opcode, a bad `wide`, a switch with a bad size, or an instruction that is cut off. */
bool decode_instruction(Bytes code, uint32_t offset, Instruction *instruction);

int32_t switch_key(const Instruction *instruction, uint32_t index);
int64_t switch_target(const Instruction *instruction, uint32_t index);

/* The descriptor letter for newarray's type code, or 0 if there is none (JVMS table 6.5.newarray-A). */
char array_type_letter(int32_t type_code);
