/* The numbers on which implementations go wrong. A number is given by its bits, an int's or float's in the low half. */
#pragma once

#include "fuzz/random.h"
#include "vm/classfile/opcodes.h"

/* `type` is a primitive's descriptor letter, and the number is in its range. */
uint64_t hard_number(Random *random, char type);

/* Fills in one or two operands that are hard for this arithmetic, conversion or comparison opcode. An integer divisor
 * is never 0. */
void hard_operands(Random *random, Opcode opcode, uint64_t operands[2]);
