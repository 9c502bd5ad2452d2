/* Runs a case with probes on both sides, and finds where their records part. */
#pragma once

#include "harness/explain/record.h"

typedef enum {
    DIVERGENCE_FOUND,
    DIVERGENCE_VANISHED,  /* the sides agree */
    DIVERGENCE_ELSEWHERE, /* they part where no instruction of the case is running */
    DIVERGENCE_TOO_LATE,  /* they agree for as long as the probes report, or until the stack or heap runs out */
    DIVERGENCE_UNSTEADY,  /* they part at a value that varies from run to run, such as the time */
    DIVERGENCE_NOT_RUN,
} DivergenceStatus;

typedef struct {
    DivergenceStatus status;
    ProbedCase probed;
    Record records[SIDE_COUNT];
    size_t agreed; /* the oracle's events before the sides part */
    /* Where it is found: the instruction with its inputs, and what came next on each side, or NULL if nothing did. */
    const Event *culprit;
    const Event *results[SIDE_COUNT];
} Divergence;

/* A wrong guess costs the reducer one test, but would mislead the reader of a finding. */
typedef enum { SURE, LIKELY_ENOUGH } Certainty;

/* `model` has the classes of `test_case`, in the same order. */
Divergence divergence_find(const CaseModel *model, const Case *test_case, const ProbeRunner *runner, Certainty wanted);
void divergence_clear(Divergence *divergence);

/* Of one that is found: whether both sides throw the same, and disagree on who catches it. */
bool divergence_is_handler_search(const Divergence *divergence);
/* Whether both throw, and the search of one meets a catch type that it cannot resolve. */
bool divergence_is_at_catch_type(const Divergence *divergence, const CaseModel *model);

static inline Site event_site(const Divergence *divergence, const Event *event) {
    return divergence->probed.sites.items[event->site];
}
