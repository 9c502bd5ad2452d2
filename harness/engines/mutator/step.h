/* One step of an engine, from input to input. Options come from the environment; see mailbox.h. */
#pragma once

#include "fuzz/model/output.h"
#include "fuzz/random.h"

/* Fills `out` with at most `most` bytes: a mutant of the input, perhaps with code of `other` spliced in, or a new case.
 * `other` may be empty. Returns the name of the change, or NULL if nothing fits. */
const char *step_mutate(Bytes input, Bytes other, size_t most, Random *random, Output *out);

/* Fills `out` with the input less its class or member of that number. Returns false if there are not that many. */
bool step_trim(Bytes input, size_t number, Output *out);
