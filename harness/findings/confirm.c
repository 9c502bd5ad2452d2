#include "harness/findings/confirm.h"

#include "harness/compare/crash.h"
#include "harness/compare/defects.h"
#include "oracle/drive/plan.h"
#include "oracle/run/examine.h"

enum {
    FRESH_ATTEMPTS = 3,
    RUNS_OF_A_PROGRAM = 4, /* the order of a small Set.of is the same in half of them */
};

const char *recurrence_name(Recurrence recurrence) {
    static const char *const names[RECURRENCE_COUNT] = {
        [RECURS_ALWAYS] = "always",
        [RECURS_SOMETIMES] = "comes and goes",
        [RECURS_IN_A_RUNNER] = "only under a class loader of its own",
        [RECURS_AFTER_OTHERS] = "needs earlier cases",
        [RECURS_NEVER] = "seen once",
    };
    return names[recurrence];
}

/* Whether the oracle gives the line that differs again, with other identity hashes. */
static bool oracle_is_steady(const Suspect *suspect) {
    if (suspect_verdict(suspect) != VERDICT_DIFFER) return true;
    g_autofree char *first = outcome_line(suspect_expected(suspect), suspect_judgement(suspect).line);
    for (int runs = suspect->trial.main_class ? RUNS_OF_A_PROGRAM : 1; runs > 0; runs--) {
        g_auto(Outcome) again =
            bench_run(suspect->bench, bench_panel(suspect->bench)->restless_oracle, &suspect->trial);
        g_autofree char *second = outcome_line(&again, suspect_judgement(suspect).line);
        if (!g_str_equal(first, second) && again.ending == suspect_expected(suspect)->ending) return false;
    }
    return true;
}

/* A stack or heap that ran out in a library class's initialiser leaves the class unusable for later cases. */
static bool follows_exhaustion(const Suspect *suspect) {
    const Jvm *jvms[] = {bench_panel(suspect->bench)->oracle, suspect->subject};
    const Outcome *outcomes[] = {suspect_expected(suspect), suspect_actual(suspect)};
    for (size_t side = 0; side < COUNT_OF(jvms); side++) {
        g_autofree char *line = outcome_line(outcomes[side], suspect_judgement(suspect).line);
        if (strstr(line, "Error") && bench_ran_out(suspect->bench, jvms[side])) return true;
    }
    return false;
}

static bool recurs_in_runner(const Suspect *suspect) {
    g_auto(Suspect) again = suspect_retry(suspect, &suspect->trial);
    return suspect_verdict(&again) == suspect_verdict(suspect);
}

/* `fresh` is the last run in fresh processes, none of which showed the fault. */
static Recurrence weigh_unconfirmed(Suspect *suspect, Suspect *fresh) {
    bool shared = suspect->trial.venue == VENUE_SHARED;
    /* A JVM that was stopped or killed from outside says nothing about the case. */
    bool incidental = suspect_verdict(suspect) == VERDICT_HANG || was_killed(suspect_failure(suspect));
    /* An isolated subject ran from a class path both times, so only the oracle's venue has changed. */
    incidental |=
        suspect->subject->isolated && g_string_equal(suspect_actual(suspect)->text, suspect_actual(fresh)->text);
    bool after_others = shared && !incidental && recurs_in_runner(suspect);
    bool exhausted = shared && follows_exhaustion(suspect);
    if (shared && !incidental) bench_reset(suspect->bench);
    if (after_others && recurs_in_runner(suspect)) return RECURS_IN_A_RUNNER;
    if (incidental || exhausted || suspect_verdict(fresh) != VERDICT_AGREE) suspect_replace(suspect, fresh);
    return after_others ? RECURS_AFTER_OTHERS : RECURS_NEVER;
}

/* A JVM that was removed or broken in the middle of a run fails on every case, and none of them is to blame. */
static void check_jvms_still_work(Suspect *suspect) {
    const Panel *panel = bench_panel(suspect->bench);
    const Jvm *jvms[] = {panel->oracle, suspect->subject};
    const Outcome *outcomes[] = {suspect_expected(suspect), suspect_actual(suspect)};
    for (size_t side = 0; side < COUNT_OF(jvms); side++) {
        g_autofree char *problem =
            outcome_shows_life(outcomes[side]) ? NULL : examine_again(jvms[side], panel->workspace);
        if (problem) suspect->comparison.witnesses->judgement = judgement_not_run(problem);
    }
}

static Recurrence find_recurrence(Suspect *suspect) {
    Trial trial = suspect->trial;
    trial.venue = VENUE_FRESH;
    int attempts = suspect_verdict(suspect) == VERDICT_HANG ? 1 : FRESH_ATTEMPTS;
    for (int attempt = 1;; attempt++) {
        g_auto(Suspect) fresh = suspect_retry_patiently(suspect, &trial);
        if (verdict_is_fault(suspect_verdict(&fresh))) {
            suspect_replace(suspect, &fresh);
            check_jvms_still_work(suspect);
            if (!oracle_is_steady(suspect)) suspect_dismiss(suspect, UNSTEADY);
            return attempt == 1 ? RECURS_ALWAYS : RECURS_SOMETIMES;
        }
        if (attempt == attempts) return weigh_unconfirmed(suspect, &fresh);
    }
}

static bool is_past_a_limit(const ClassError *defect) {
    return what_ran_out(defect->exception, strlen(defect->exception));
}

/* A JVM is free to ignore the size that these constructors of Thread are given. */
static bool asks_for_a_stack(const Case *classes) {
    static const char descriptor[] = "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;Ljava/lang/String;J";
    VEC_FOREACH (member, classes->classes) {
        if (memmem(member->bytes.data, member->bytes.length, descriptor, strlen(descriptor))) return true;
    }
    return false;
}

/* HotSpot takes only as much of max_stack as a method uses, and verifies outside its heap. A driver asks for a large
 * stack where frames are large, and so may a case. Flags bound none of these. */
static bool escapes_the_flags(const Case *classes) {
    Arena arena = {0};
    bool has_huge_frames = plan_trial(&arena, &(Trial){.classes = classes, .depth = DEPTH_QUICK}).has_huge_frames;
    arena_free(&arena);
    ClassError defect;
    return has_huge_frames || asks_for_a_stack(classes) || first_defect(classes, NULL, is_past_a_limit, &defect);
}

static Outcome run_frugally(const Suspect *suspect) {
    Trial trial = suspect->trial;
    trial.venue = VENUE_FRESH;
    return bench_run(suspect->bench, bench_panel(suspect->bench)->frugal_oracle, &trial);
}

/* Whether the oracle does the same with so little stack and heap that no sound JVM runs out of its own. */
static bool needs_little(const Suspect *suspect) {
    if (!bench_panel(suspect->bench)->frugal_oracle || escapes_the_flags(suspect->trial.classes)) return false;
    g_auto(Outcome) outcome = run_frugally(suspect);
    return g_string_equal(outcome.text, suspect_expected(suspect)->text);
}

/* Whether a small stack changes the oracle's line too, with no error to show for it. The case then catches the
 * overflow, and its result tells only how deep a JVM's stack is. */
static bool swallows_an_overflow(const Suspect *suspect) {
    if (!bench_panel(suspect->bench)->frugal_oracle || suspect_verdict(suspect) != VERDICT_DIFFER) return false;
    const Outcome *expected = suspect_expected(suspect);
    g_auto(Outcome) outcome = run_frugally(suspect);
    if (outcome.ending != expected->ending || outcome.status != expected->status) return false;
    size_t line = suspect_judgement(suspect).line;
    g_autofree char *roomy = outcome_line(expected, line), *cramped = outcome_line(&outcome, line);
    return !g_str_equal(roomy, cramped) && !what_ran_out(outcome.text->str, outcome_line_start(&outcome, line + 1));
}

void confirm_exhaustion(Suspect *suspect) {
    const char *ran_out = suspect_judgement(suspect).ran_out;
    if (ran_out ? !needs_little(suspect) : swallows_an_overflow(suspect))
        suspect_dismiss(suspect, ran_out ? ran_out : "stack");
}

Recurrence confirm(Suspect *suspect) {
    Recurrence recurrence = find_recurrence(suspect);
    const char *ran_out = suspect_judgement(suspect).ran_out;
    /* Earlier cases may have filled a runner's heap, and a busy machine may refuse memory once. */
    if (ran_out && recurrence > RECURS_IN_A_RUNNER) suspect_dismiss(suspect, ran_out);
    confirm_exhaustion(suspect);
    return recurrence;
}
