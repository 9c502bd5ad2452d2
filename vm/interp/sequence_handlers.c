/* A handler for each sequence, named by its line in sequences.def. */
#include "vm/interp/sequences.h"
#include "vm/interp/steps/all.h"

/* Instrumented code takes long to compile, and each further sequence is only the same steps again. */
#if __has_feature(address_sanitizer) || __has_feature(coverage_sanitizer) || defined(__clang_analyzer__)
#define FEW_SEQUENCES
#endif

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
_Static_assert(COUNT_OF(sequences) <= MOST_SEQUENCES, "the table of edges is too small");
