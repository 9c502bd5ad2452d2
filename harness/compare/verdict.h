/* What it means that two JVMs made this and that of one case. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/run/jvm.h"
#include "oracle/run/outcome.h"

/* From the mildest to the gravest. */
typedef enum {
    VERDICT_AGREE,
    VERDICT_PERMITTED,
    VERDICT_INCONCLUSIVE,
    VERDICT_DIFFER,
    VERDICT_HANG,
    VERDICT_CRASH,
    VERDICT_NOT_RUN, /* a JVM did not start, or the run was interrupted */
    VERDICT_COUNT
} Verdict;

typedef struct {
    Verdict verdict;
    const char *reason;   /* why it is inconclusive, or the rule that permits it; lives for ever */
    size_t line;          /* the first that differs, from 0 */
    bool oracle_at_fault; /* it was the oracle that crashed or hung */
} Judgement;

/* `exact` holds the subject to the oracle's choice where the specification leaves one. A hang is only a suspicion here,
 * as the slow side has not yet been given more time. */
Judgement judge(const Trial *trial, const Outcome *expected, const Outcome *actual, bool exact);

const char *verdict_name(Verdict verdict);

static inline bool verdict_is_fault(Verdict verdict) { return verdict >= VERDICT_DIFFER && verdict <= VERDICT_CRASH; }
