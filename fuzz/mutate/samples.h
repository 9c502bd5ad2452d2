/* Values for code that needs one of some type. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/random.h"

/* Pushes a value for the field descriptor that starts at `type`: a number that is small or hard, a string, a short
 * array, or null. The code is straight. */
void emit_sample(Builder *builder, Random *random, const char *type);

/* Turns the number on top of the stack into one of another type. Z, B, C and S count as I. */
void emit_conversion(Builder *builder, char from, char to);

/* I, J, F or D for a descriptor's first letter, or 0 if it is no number's. */
char number_letter(char letter);
/* Where the type comes in a family of opcodes, such as iadd, ladd, fadd and dadd. */
int number_rank(char letter);
