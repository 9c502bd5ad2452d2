/* Values for code that needs one of some type. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/random.h"

/* Pushes a value for the field descriptor that starts at `type`: a number that is small or hard, a string, a short
 * array, or null. The code is straight. */
void emit_sample(Builder *builder, Random *random, const char *type);

/* Whether a descriptor that starts with the letter is a number's. 0 is no letter. */
bool is_number(char letter);
