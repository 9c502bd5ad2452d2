/* The cases of a campaign: the generator's, some of them with a breach of a rule added and some mutated, and with
 * donors also real code. They are safe to run. The same seed and options give the same bytes, in any number of threads.
 */
#pragma once

#include "fuzz/mutate/mutate.h"

/* Fills `out`, which must be empty and is the caller's to free. */
GenInfo mix_case(uint64_t seed, const MutateOptions *options, Case *out);
