/* What it means that two JVMs made this and that of one case. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/run/jvm.h"
#include "oracle/run/outcome.h"

#include <jansson.h>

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
    /* Why it is inconclusive or was not run, the rule that permits it, or the refusal_in a case that a campaign found
     * agreement on. Lives for ever. */
    const char *reason;
    size_t line;          /* the first that differs, from 0 */
    const char *finding;  /* the ID that a campaign filed it under; lives for ever */
    const char *ran_out;  /* "stack", "heap" or "memory" if the subject alone ran out of it; or NULL */
    bool oracle_at_fault; /* it was the oracle that crashed or hung */
} Judgement;

/* The reason given where a case ends the shared runner, and so can only be judged in a process of its own. */
#define ENDS_THE_RUNNER "exit"
/* The reason given where the oracle does not agree with itself. */
#define UNSTEADY "nondeterministic"

/* Who is compared on what. */
typedef struct {
    const Trial *trial;
    const Jvm *oracle, *subject;
    bool strict;
    /* Where the results that judge_results gets are from: this line of the observations, unless they are those of the
     * first diverging instruction, as explain_difference gives it. */
    size_t line;
    const json_t *divergence;
} Hearing;

/* A hang is only a suspicion here, as the slow side has not yet been given more time. So is a fault with `ran_out`, as
 * the case may need more than the subject has. */
Judgement judge(const Hearing *hearing, const Outcome *expected, const Outcome *actual);

/* Judges two results that differ: lines of the observations, or what one instruction gave on each side. */
Judgement judge_results(const Hearing *hearing, const char *expected, const char *actual);

/* `why` is for the user, and may be NULL. */
static inline Judgement judgement_not_run(const char *why) {
    return (Judgement){.verdict = VERDICT_NOT_RUN, .reason = g_intern_string(why)};
}

const char *verdict_name(Verdict verdict);

static inline bool verdict_is_fault(Verdict verdict) { return verdict >= VERDICT_DIFFER && verdict <= VERDICT_CRASH; }
