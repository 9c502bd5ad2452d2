/* A handler for each sequence, named by its line in sequences.def. */
#include "vm/interp/sequences.h"
#include "vm/interp/steps/all.h"

#define NAME_ON(line) run_sequence_##line
#define NAME_OF(line) NAME_ON(line)

#define SEQUENCE(steps) HANDLER(NAME_OF(__LINE__), steps)
#include "vm/interp/sequences.def"
#undef SEQUENCE
#undef RUN
#undef PASS

const Sequence sequences[] = {
#define RUN(name) {STEP_##name, false},
#define PASS(name) {STEP_##name, true},
#define SEQUENCE(steps) {NAME_OF(__LINE__), {steps}},
#include "vm/interp/sequences.def"
};

const uint32_t sequence_count = COUNT_OF(sequences);
