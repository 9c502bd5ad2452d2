/* What running the best case with probes shows of it. Facts are found by place, so each edit makes those after it
 * stale: they only ever suggest a candidate. */
#pragma once

#include "harness/explain/divergence.h"

typedef enum { FACTS_NONE, FACTS_COVERAGE, FACTS_VALUES } FactKind;

/* What an instruction left on top of the stack on the oracle: first, and last before the sides part. */
typedef struct {
    ProbedValue first, last;
} SeenValues;

/* The first call of a method. */
typedef struct {
    Site method;
    size_t blocks; /* that ran for the first time within it */
    bool returned;
} SeenCall;

/* Only the runner need be set. */
typedef struct {
    const ProbeRunner *runner;
    uint64_t hashes[FACTS_VALUES + 1]; /* of the case that each kind was found for */
    GHashTable *blocks, *values;
    VEC(SeenCall) calls; /* in the order in which they began */
    size_t blocks_run;
    Divergence divergence;
    int32_t fuel;
} Facts;

/* Runs the case, unless that has been done. Returns whether there are facts of that kind. */
bool facts_gather(Facts *facts, FactKind kind, const CaseModel *model, const Case *test_case);
void facts_clear(Facts *facts);

/* Whether a basic block starts at the site, and on either side control did, or did not, get there. */
bool facts_reached(const Facts *facts, Site site);
bool facts_unreached(const Facts *facts, Site site);
/* NULL if the instruction left none. */
const SeenValues *facts_values(const Facts *facts, Site site);

/* Finds how many turns of loops and calls are plenty for this case. */
void facts_measure_fuel(Facts *facts, const CaseModel *model, const Case *test_case);
/* Whether a candidate takes more than that, which is far cheaper to find than that it times out. */
bool facts_runs_away(const Facts *facts, const CaseModel *model, const Case *candidate);
