/* Mutators that each break one rule of the specification and no other. A breach adds the class BREACH_CLASS to a case,
 * with any others that it needs. That class fails in the rule's phase with the rule's error; for RULE_PHASE_RUN it
 * loads, and its first method, `public static void probe()`, throws.
 *
 * Each breach has a twin that comes as near as it can and keeps the rule, so that a check which is too strict shows as
 * well as one that is missing. The twin loads, and for RULE_PHASE_RUN its probe returns. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/mutate/breach/rules.h"
#include "fuzz/random.h"

#define BREACH_CLASS "TRule"

typedef struct Site Site;

/* A rule may have several. */
typedef struct {
    int rule;
    uint16_t oldest, newest; /* the class versions in which it breaks the rule */
    void (*build)(Site *site);
    int weight; /* from 1 to 8, and greater for one of many forms */
} Breach;

size_t breach_count(void);
const Breach *breach_at(size_t index);

/* One that suits the class version, or any if that is 0. */
const Breach *breach_pick(Random *random, uint16_t version);

/* Appends the classes of the breach, or of its twin unless `broken`, in a form that `random` picks. They take the place
 * of an earlier breach's. `version` is one of the breach's, or 0 to have that picked too. */
void breach_apply(const Breach *breach, bool broken, uint16_t version, Random *random, Case *test_case);
