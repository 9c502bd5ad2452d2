/* A trial on which one subject and the oracle have parted, with the evidence. */
#pragma once

#include "harness/compare/bench.h"

/* The bench, the subject and what the trial points at are borrowed. */
typedef struct {
    Bench *bench;
    const Jvm *subject;
    Trial trial;
    Comparison comparison; /* with the subject as its one witness */
} Suspect;

/* Copies the evidence out of a comparison. */
Suspect suspect_from(Bench *bench, const Trial *trial, const Outcome *expected, const Witness *witness);
/* Runs `trial` on the same two JVMs. */
Suspect suspect_retry(const Suspect *suspect, const Trial *trial);
/* The same, but a side that does not end is given far more time before that counts as a hang. */
Suspect suspect_retry_patiently(const Suspect *suspect, const Trial *trial);
Suspect suspect_try_patiently(Bench *bench, const Jvm *subject, const Trial *trial);
/* Moves `replacement` into `suspect`. */
void suspect_replace(Suspect *suspect, Suspect *replacement);

void suspect_clear(Suspect *suspect);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suspect, suspect_clear)

static inline const Outcome *suspect_expected(const Suspect *suspect) { return &suspect->comparison.expected; }
static inline const Outcome *suspect_actual(const Suspect *suspect) { return &suspect->comparison.witnesses->outcome; }
static inline Judgement suspect_judgement(const Suspect *suspect) { return suspect->comparison.witnesses->judgement; }
static inline Verdict suspect_verdict(const Suspect *suspect) { return suspect_judgement(suspect).verdict; }

/* The outcome of the side that crashed or hung. */
static inline const Outcome *suspect_failure(const Suspect *suspect) {
    return suspect_judgement(suspect).oracle_at_fault ? suspect_expected(suspect) : suspect_actual(suspect);
}

/* Sets the verdict aside, for a reason that lives for ever. */
static inline void suspect_dismiss(Suspect *suspect, const char *reason) {
    suspect->comparison.witnesses->judgement = (Judgement){.verdict = VERDICT_INCONCLUSIVE, .reason = reason};
}
