/* The state of one translation, and how instructions are added to it. Private to this folder. */
#pragma once

#include "vm/base/vector.h"
#include "vm/flow/depths.h"
#include "vm/interp/steps.h"

typedef enum {
    OPERAND_SLOT,
    OPERAND_CONSTANT,
    OPERAND_FILLER, /* the second half of a long or double */
} OperandKind;

/* What an operand equals. A lazy one refers to a local, or to a lower operand that is in its own slot, its home. */
typedef struct {
    OperandKind kind;
    int32_t slot, addend; /* only an int has an addend */
    int64_t bits;
} Operand;

/* Marks on a bytecode offset. */
enum { MARK_LABEL = 1, MARK_LANDING = 2 };

/* No instruction reads or writes the Frame's first word. */
enum { NO_SLOT = 0, NO_INSN = -1 };

/* An instruction, or a row of a switch's table, that is to lead to a bytecode offset. */
typedef struct {
    uint32_t index, offset;
    const Insn **row;
} Jump;

typedef struct {
    Arena *arena;
    Method *method;
    const ClassFile *file;
    Routine *routine; /* its header; the code is added at the end */
    VEC(Insn) insns;
    VEC(Position) positions;
    VEC(Landing) landings;
    VEC(Alias) aliases;
    VEC(Jump) jumps;
    uint8_t *marks;
    uint32_t *labels;    /* the instruction at each marked offset */
    uint32_t last_label; /* the instruction at the latest label */

    uint32_t offset;
    bool in_prologue;
    bool falls;        /* control can get to the next instruction from the last one */
    bool copying_tail; /* this is a second translation, in place of a goto that leads here */

    uint32_t depth, lazy_limit;
    uint32_t lazy; /* a bit for each of `operands` that is in use */
    Operand operands[LAZY_LIMIT];
    bool merged; /* some of them may have come past a merge of paths */
    struct {
        int32_t cached, held;
    } registers[ACC_COUNT]; /* the slots that they repeat */
    unsigned used;          /* a bit for each Accumulator that the last instruction takes an input from */
    int32_t producer;       /* the last instruction, if its result could as well go to another slot */
} Translator;

static inline int32_t home_of(uint32_t index) { return (int32_t)(sizeof(Frame) + index * sizeof(Slot)); }
static inline int32_t local_slot(const Translator *t, uint32_t index) {
    return (int32_t)(index * sizeof(Slot) - t->routine->locals_size);
}

static inline void forget_registers(Translator *t) { memset(t->registers, NO_SLOT, sizeof t->registers); }

/* Adds an instruction, which is good until the next is added. Its inputs must still be on the operand stack. */
Insn *emit(Translator *t, Step step);

/* Adds the second half of a long instruction, and returns the first. */
Insn *emit_continuation(Translator *t);

/* Has an instruction linked before it first runs. */
void link_later(Translator *t, const Insn *insn);

/* Points a branch, or a row of a switch's table, at its target once that is known. */
void aim(Translator *t, const Insn *insn, uint32_t target);
void aim_row(Translator *t, const Insn **row, uint32_t target);

/* Makes the next instruction the target of jumps to the current offset. */
void place_label(Translator *t);

/* Moves the code into the arena, and frees the rest. */
Routine *finish_routine(Translator *t);
