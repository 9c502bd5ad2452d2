/* Mutation of a class file as mere bytes, for the faults that no model of it can express. */
#pragma once

#include "fuzz/model/output.h"
#include "fuzz/random.h"

/* Changes the file in one place. It may be empty, before or after. */
void mutate_bytes(Output *file, Random *random);

/* Byte strings that mean something in a class file. */
size_t dictionary_size(void);
Bytes dictionary_word(size_t index);
