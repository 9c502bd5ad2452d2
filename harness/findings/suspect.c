#include "harness/findings/suspect.h"

/* A hang is a side that has had this many timeouts, and this many times what the other side took, but no more than the
 * most. An interpreter can be tens of times slower than a compiler. */
enum { LEAST_TIMEOUTS = 3, MOST_TIMEOUTS = 30, SLOWDOWN = 100 };

Suspect suspect_from(Bench *bench, const Trial *trial, const Outcome *expected, const Witness *witness) {
    Witness copy = {witness->jvm, outcome_copy(&witness->outcome), witness->judgement};
    return (Suspect){bench, witness->jvm, *trial, {outcome_copy(expected), g_memdup2(&copy, sizeof copy), 1}};
}

Suspect suspect_retry(const Suspect *suspect, const Trial *trial) {
    Suspect retried = {.bench = suspect->bench, .subject = suspect->subject, .trial = *trial};
    bench_compare(retried.bench, retried.subject, trial, 1, &retried.comparison);
    return retried;
}

Suspect suspect_try_patiently(Bench *bench, const Jvm *subject, const Trial *trial) {
    Suspect first = suspect_retry(&(Suspect){.bench = bench, .subject = subject}, trial);
    if (suspect_verdict(&first) != VERDICT_HANG) return first;
    g_auto(Suspect) hung = first;
    return suspect_retry_patiently(&hung, trial);
}

Suspect suspect_retry_patiently(const Suspect *suspect, const Trial *trial) {
    if (suspect_verdict(suspect) != VERDICT_HANG) return suspect_try_patiently(suspect->bench, suspect->subject, trial);
    double timeout = bench_panel(suspect->bench)->timeout;
    const Outcome *ended =
        suspect_judgement(suspect).oracle_at_fault ? suspect_actual(suspect) : suspect_expected(suspect);
    double needed = MAX(LEAST_TIMEOUTS * timeout, SLOWDOWN * ended->seconds);
    Trial longer = *trial;
    longer.timeout = MIN(needed, MOST_TIMEOUTS * timeout);
    longer.interruptible = true;
    Suspect retried = suspect_retry(suspect, &longer);
    retried.trial = *trial;
    if (suspect_verdict(&retried) == VERDICT_HANG && longer.timeout < needed) suspect_dismiss(&retried, "time");
    return retried;
}

void suspect_replace(Suspect *suspect, Suspect *replacement) {
    suspect_clear(suspect);
    *suspect = *replacement;
    *replacement = (Suspect){0};
}

void suspect_clear(Suspect *suspect) { comparison_clear(&suspect->comparison); }
