#include "harness/compare/verdict.h"

#include "harness/compare/crash.h"
#include "harness/compare/permitted.h"

const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_AGREE] = "agree",     [VERDICT_PERMITTED] = "permitted", [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_DIFFER] = "differ",   [VERDICT_HANG] = "hang",           [VERDICT_CRASH] = "crash",
        [VERDICT_NOT_RUN] = "not run",
    };
    return names[verdict];
}

static Judgement inconclusive(const char *reason) {
    return (Judgement){.verdict = VERDICT_INCONCLUSIVE, .reason = reason};
}

static bool was_run(const Outcome *outcome) {
    return outcome->ending != ENDING_NOT_RUN && outcome->ending != ENDING_INTERRUPTED;
}

/* A driver catches whatever its case throws, so it is the driver itself that was refused. */
static bool lacks_a_driver(const Trial *trial, const Outcome *outcome) {
    return !trial->main_class && !outcome_shows_life(outcome) && strstr(outcome->text->str, ", uncaught ");
}

static bool was_stopped(const Outcome *outcome) {
    return outcome->ending == ENDING_TIMED_OUT || outcome->ending == ENDING_OVER_LIMIT;
}

/* Nothing in a driver ends the process early, so a JVM that exits where the other finishes has given up. */
static bool crashed(const Trial *trial, const Outcome *outcome, const Outcome *other) {
    bool gave_up = !trial->main_class && outcome->ending == ENDING_EXITED && other->ending == ENDING_FINISHED;
    return shows_crash(outcome) || (gave_up && !(outcome->log && what_ran_out(outcome->log, strlen(outcome->log))));
}

/* OpenJDK 17 has crashes of its own that generated cases reach. They say nothing of the subject, and no run would pass.
 */
static bool is_excused(const Hearing *hearing, const Outcome *expected, const Outcome *actual) {
    bool has_own_crash = hearing->subject->kind != JVM_HOTSPOT && shows_crash(actual) && !shows_hotspot_crash(actual) &&
                         !was_killed(actual);
    return !hearing->strict && expected->ending != ENDING_FINISHED && shows_hotspot_crash(expected) && !has_own_crash;
}

static Judgement judge_exhaustion(const char *of_oracle, const char *of_subject) {
    return of_oracle ? inconclusive(of_oracle) : (Judgement){.verdict = VERDICT_DIFFER, .ran_out = of_subject};
}

Judgement judge_results(const Hearing *hearing, const char *expected, const char *actual) {
    const char *of_oracle = what_ran_out(expected, strlen(expected)),
               *of_subject = what_ran_out(actual, strlen(actual));
    if (of_oracle || of_subject) return judge_exhaustion(of_oracle, of_subject);
    const PermittedRule *rule = permitted_rule(hearing, expected, actual);
    return (Judgement){.verdict = rule ? VERDICT_PERMITTED : VERDICT_DIFFER, .reason = rule ? rule->name : NULL};
}

/* A case's later steps see what an overflow left behind. A program may only be printing the error's name. */
static const char *ran_out_nearby(const Trial *trial, const Outcome *outcome, size_t common) {
    const char *text = outcome->text->str;
    if (!trial->main_class) return what_ran_out(text, common);
    const char *last = outcome->text->len ? memrchr(text, '\n', outcome->text->len - 1) : NULL;
    last = last ? last + 1 : text;
    return what_ran_out(last, strlen(last));
}

/* The first `common` bytes of the observations are equal, and the next are not. */
static Judgement judge_difference(const Hearing *hearing, const Outcome *expected, const Outcome *actual,
                                  size_t common) {
    Hearing at_line = *hearing;
    at_line.line = 0;
    for (size_t i = 0; i < common; i++) at_line.line += expected->text->str[i] == '\n';
    g_autofree char *expected_line = outcome_line(expected, at_line.line);
    g_autofree char *actual_line = outcome_line(actual, at_line.line);
    const char *of_oracle = ran_out_nearby(hearing->trial, expected, common);
    const char *of_subject = ran_out_nearby(hearing->trial, actual, common);
    Judgement judgement = of_oracle || of_subject ? judge_exhaustion(of_oracle, of_subject)
                                                  : judge_results(&at_line, expected_line, actual_line);
    judgement.line = at_line.line;
    return judgement;
}

static Judgement judge_stopped(const Outcome *expected, const Outcome *actual) {
    const Outcome *stopped = was_stopped(actual) ? actual : expected;
    const char *reason = stopped->limit ? stopped->limit : "time";
    bool of_memory = g_str_equal(reason, "memory");
    if (was_stopped(expected) && (was_stopped(actual) || of_memory)) return inconclusive(reason);
    const Outcome *ended = stopped == actual ? expected : actual;
    const char *exhausted = what_ran_out(ended->text->str, ended->text->len);
    if (exhausted) return inconclusive(exhausted);
    return (Judgement){
        .verdict = VERDICT_HANG, .ran_out = of_memory ? reason : NULL, .oracle_at_fault = stopped == expected};
}

static size_t common_length(const GString *a, const GString *b) {
    size_t shorter = MIN(a->len, b->len);
    if (memcmp(a->str, b->str, shorter) == 0) return shorter;
    size_t length = 0;
    while (a->str[length] == b->str[length]) length++;
    return length;
}

Judgement judge(const Hearing *hearing, const Outcome *expected, const Outcome *actual) {
    const Trial *trial = hearing->trial;
    if (!was_run(expected) || !was_run(actual)) return judgement_not_run((was_run(expected) ? actual : expected)->log);
    if (lacks_a_driver(trial, expected) && lacks_a_driver(trial, actual)) return inconclusive("no driver");
    if (expected->ending == ENDING_NO_DRIVER || actual->ending == ENDING_NO_DRIVER) return inconclusive("no driver");
    /* The case has written into the protocol. */
    if (expected->ending == ENDING_GARBLED && actual->ending == ENDING_GARBLED) return inconclusive(ENDS_THE_RUNNER);
    if (was_killed(expected) && was_killed(actual)) return inconclusive("killed");
    if (is_excused(hearing, expected, actual)) return inconclusive("oracle crash");
    if (crashed(trial, actual, expected)) return (Judgement){.verdict = VERDICT_CRASH};
    if (crashed(trial, expected, actual)) return (Judgement){.verdict = VERDICT_CRASH, .oracle_at_fault = true};
    size_t common = common_length(expected->text, actual->text);
    bool stopped = was_stopped(expected) || was_stopped(actual);
    /* A runner that ends takes the case's lines with it. */
    bool lost = trial->venue == VENUE_SHARED && !trial->main_class &&
                (expected->ending != ENDING_FINISHED || actual->ending != ENDING_FINISHED);
    if (stopped && (lost || common == MIN(expected->text->len, actual->text->len)))
        return judge_stopped(expected, actual);
    if (lost) return inconclusive(ENDS_THE_RUNNER);
    if (common == expected->text->len && common == actual->text->len) return (Judgement){.verdict = VERDICT_AGREE};
    return judge_difference(hearing, expected, actual, common);
}
