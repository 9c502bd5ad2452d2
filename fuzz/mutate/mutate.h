/* The one mutator, which every engine uses. What it makes has to pass case_contain before it is run. The same seed and
 * input give the same bytes, and any number of threads may mutate at once. */
#pragma once

#include "fuzz/gen/generate.h"
#include "fuzz/random.h"

typedef struct {
    GenOptions generator;
    const Case *donors; /* class files of any kind to splice code from, or NULL */
} MutateOptions;

static inline bool has_donors(const MutateOptions *options) {
    return options->donors && options->donors->classes.count;
}

/* Changes the case in one place, through its model or as bytes. Returns the name of the change, which lives for ever,
 * or NULL if it happened on none that applies, and the case is then as it was. */
const char *mutate_case(Case *test_case, Random *random, const MutateOptions *options);

/* The same, where the change is to splice in code from the donors. */
const char *splice_case(Case *test_case, Random *random, const MutateOptions *options);

/* Adds the classes of a breach or of its twin, and returns the rule's id. */
const char *add_breach(Case *test_case, Random *random, const MutateOptions *options);

/* Fills the empty `out` with a class of methods from the donors. Returns false if it happened on none that suits. */
bool case_from_donors(Case *out, Random *random, const MutateOptions *options);

/* Removes the class or member with this number, counting from the last. Returns false if there are not that many. */
bool trim_case(Case *test_case, size_t number);
