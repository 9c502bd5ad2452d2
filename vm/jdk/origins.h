/* Which instruction pushed each operand, as far as one walk from the method's start to a given instruction can tell. */
#pragma once

#include "vm/classfile/classfile.h"

enum { NO_ORIGIN = UINT16_MAX };

typedef struct {
    uint64_t written_locals; /* a bit for each of the first 64 that has been stored to */
    uint32_t depth;
    uint16_t offsets[]; /* for each slot from the bottom; NO_ORIGIN where paths disagree */
} Origins;

/* Returns, by offset, the state before each instruction that was reached on the way to `goal`, and NULL for the others.
 * The goal itself has none if the method is too large to follow. The code must be verified. */
Origins **trace_origins(Arena *arena, const ClassFile *file, const Code *code, uint32_t goal);
