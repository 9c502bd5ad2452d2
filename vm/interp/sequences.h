/* Superinstructions. One handler runs a sequence of steps that often follow each other. The instructions stay as they
 * are, so a jump or a slow path can go on from any of them. */
#pragma once

#include "vm/interp/steps.h"

enum { LONGEST_SEQUENCE = 5, MOST_SEQUENCES = 4096 };

typedef struct {
    uint16_t step : 15;
    uint16_t passes : 1; /* its result goes to the next step in the accumulator alone */
} SequenceStep;

typedef struct {
    Handler *handler;
    SequenceStep steps[LONGEST_SEQUENCE];
} Sequence;

/* Whatever a sequence starts with is an earlier sequence. */
extern const Sequence sequences[];
extern const uint32_t sequence_count;

/* Gives the instruction at `index` the handler for the longest sequence that starts there. Returns its steps' number.
 */
uint32_t choose_handler(Routine *routine, uint32_t index);

/* Turns an instruction into another step, also in the sequences that it is part of. */
void change_step(Routine *routine, const Insn *insn, Step step);
