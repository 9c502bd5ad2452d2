/* Superinstructions. One handler runs a sequence of steps that often follow each other. The instructions stay as they
 * are, so a jump or a slow path can go on from any of them. */
#pragma once

#include "vm/interp/steps.h"

enum { LONGEST_SEQUENCE = 4 };

/* Gives the instruction at `index` the handler for the longest sequence that starts there. Returns its steps' number.
 */
uint32_t choose_handler(Routine *routine, uint32_t index);

/* Turns an instruction into another step, also in the sequences that it is part of. */
void change_step(Routine *routine, const Insn *insn, Step step);
