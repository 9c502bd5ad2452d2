/* The operands of arithmetic, conversion and comparison instructions. */
#pragma once

#include "fuzz/gen/constructs.h"

/* Pushes all that the opcode pops: any values, or ones that are hard for it. */
void push_operands(Body *body, Opcode opcode);
/* Pushes the numbers, each as a constant or by way of a local, as an interpreter may have a handler for each pairing.
 * `types` has a letter for each, and at most two. */
void push_numbers(Body *body, const char *types, const uint64_t *numbers);
/* An opcode that makes one number of this type from two, and never throws. */
Opcode pick_safe_operator(Body *body, const Type *type);
/* The opcode for `type` in a family that runs int, long, float, double. */
Opcode typed_opcode(Opcode for_int, const Type *type);
