/* Register code as text. */
#pragma once

#include "vm/interp/code.h"

#include <stdio.h>

/* Writes an instruction on one line, without a newline, as in `l1 = iadd_AS acc, l2`. A local is l and its index, an
 * operand's slot is s and its height, and a branch names the index of its target. What the instruction takes from the
 * constant pool is left to its bytecode. */
void print_insn(FILE *out, const Routine *routine, uint32_t index);
