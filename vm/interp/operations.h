/* What the arithmetic steps compute: an opcode, or one of operations.def. */
#pragma once

#include "vm/interp/steps.h"

typedef unsigned Operation;

enum {
    LAST_OPCODE = OPCODE_COUNT - 1,
#define OPERATION(name, pops, pushes) OP_##name,
#include "vm/interp/operations.def"
    OPERATION_COUNT
};

/* The opcode table's types stand here too, where the compiler can see through them. */
static const struct {
    char pops[5], pushes[7];
} operation_types[OPERATION_COUNT] = {
#define OPERATION(name, pops, pushes) [OP_##name] = {pops, pushes},
#define OPCODE(name, code, format, pops, pushes, control) OPERATION(name, pops, pushes)
#include "vm/classfile/opcodes.def"
#include "vm/interp/operations.def"
#undef OPCODE
};

static inline bool is_binary(Operation operation) { return operation_types[operation].pops[1]; }
static inline ValueType pushed_type(Operation operation) { return value_type(operation_types[operation].pushes[0]); }

static inline ValueType popped_type(Operation operation, int index) {
    return value_type(operation_types[operation].pops[index]);
}
