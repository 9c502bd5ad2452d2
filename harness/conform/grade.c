#include "harness/conform/grade.h"

#include "harness/cli/console.h"
#include "harness/compare/bench.h"
#include "harness/conform/expectation.h"
#include "harness/conform/failures.h"
#include "oracle/process/interrupt.h"

enum { MOST_LINES_SHOWN = 20, LONGEST_LINE_SHOWN = 300 };

/* Something done to each selected case, on every core, until it fails. */
typedef struct Pass Pass;
struct Pass {
    bool (*take)(const Pass *pass, Bench *bench, SuiteCase *entry, GError **error);
    Suite *suite;
    const void *user;
    atomic_size_t next;
    _Atomic(GError *) error;
};

static void work(Bench *bench, unsigned number, void *user) {
    Pass *pass = user;
    size_t count = pass->suite->cases.count;
    for (size_t i; !pass->error && (i = pass->next++) < count;) {
        SuiteCase *entry = &pass->suite->cases.items[i];
        GError *error = NULL;
        GError *none = NULL;
        if (!entry->selected) continue;
        if (console_is_terminal()) console_progress("%zu of %zu: %s", i + 1, count, entry->section);
        if (pass->take(pass, bench, entry, &error)) continue;
        if (!atomic_compare_exchange_strong(&pass->error, &none, error)) g_error_free(error);
    }
}

static bool run_pass(const Panel *panel, Pass *pass, GError **error) {
    benches_work(panel, panel->jobs, work, pass);
    if (pass->error) g_propagate_error(error, pass->error);
    return !pass->error;
}

typedef struct {
    Outcome outcome;
    char **lines;
    bool ended; /* in the way that a case of its kind does, whatever it found */
} Sighting;

static void sighting_clear(Sighting *sighting) {
    outcome_clear(&sighting->outcome);
    g_strfreev(sighting->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sighting, sighting_clear)

static bool observe(Bench *bench, const Jvm *jvm, const SuiteCase *entry, Sighting *seen, GError **error) {
    Trial trial = suite_trial(entry);
    /* What is recorded has no second pass, so only a live oracle can judge one. */
    trial.twice = bench_panel(bench)->compiles && bench_panel(bench)->oracle;
    seen->outcome = bench_run(bench, jvm, &trial);
    if (bench_ran_out(bench, jvm)) bench_reset(bench);
    if (interrupt_requested()) return fail(error, "interrupted");
    if (seen->outcome.ending == ENDING_NOT_RUN) return fail(error, "%s: %s", entry->name, seen->outcome.log);
    seen->lines = expectation_lines(&trial, &seen->outcome);
    seen->ended = seen->outcome.ending == (trial.main_class ? ENDING_EXITED : ENDING_FINISHED);
    return true;
}

static bool record_case(const Pass *pass, Bench *bench, SuiteCase *entry, GError **error) {
    const Jvm *jvm = pass->user;
    g_auto(Sighting) seen = {0};
    if (!observe(bench, jvm, entry, &seen, error)) return false;
    g_strfreev(entry->expected);
    entry->expected = g_steal_pointer(&seen.lines);
    if (seen.ended) return true;
    g_autofree char *summary = outcome_summary(&seen.outcome);
    return fail(error, "the oracle '%s' gives no result for %s: %s", jvm->name, entry->name, summary);
}

bool conformance_record(const Panel *panel, Suite *suite, const Jvm *jvm, GError **error) {
    return run_pass(panel, &(Pass){.take = record_case, .suite = suite, .user = jvm}, error);
}

static char *shown(const char *line) {
    return line ? g_strdup_printf("'%.*s'", LONGEST_LINE_SHOWN, line) : g_strdup("no more lines");
}

static void describe_failure(char **expected, const Sighting *seen, Result *result) {
    GString *details = g_string_new(NULL);
    if (!seen->ended) result->message = outcome_summary(&seen->outcome);
    size_t differing = 0;
    for (char **actual = seen->lines; *expected || *actual; expected += !!*expected, actual += !!*actual) {
        if (g_strcmp0(*expected, *actual) == 0 || differing++ >= MOST_LINES_SHOWN) continue;
        g_autofree char *wanted = shown(*expected);
        g_autofree char *got = shown(*actual);
        g_string_append_printf(details, "expected %s\n but got %s\n", wanted, got);
        if (!result->message) result->message = g_strdup_printf("expected %s, got %s", wanted, got);
    }
    if (differing > MOST_LINES_SHOWN) g_string_append_printf(details, "%zu lines differ in all\n", differing);
    if (seen->outcome.log) g_string_append(details, seen->outcome.log);
    result->details = g_string_free(details, false);
}

static bool grade(const Conformance *conformance, const SuiteCase *entry, const Jvm *jvm, const Sighting *seen,
                  Result *result, GError **error) {
    const char *note = failures_note(conformance->known, jvm->name, entry->name);
    g_assert(seen->lines);
    bool same = seen->ended && g_strv_equal((const char **)entry->expected, (const char **)seen->lines);
    bool may_choose = seen->ended && !same && jvm->kind != JVM_OWN && !conformance->panel->strict;
    g_autofree char *choice = NULL;
    if (may_choose && !expectation_choice(entry, seen->lines, &choice, error)) return false;
    result->seconds = seen->outcome.seconds;
    if (!same && !choice) {
        result->grade = note ? GRADE_KNOWN : GRADE_FAILED;
        describe_failure(entry->expected, seen, result);
    } else if (note) {
        result->grade = GRADE_UNEXPECTED_PASS;
        result->message = g_strdup("it is listed as a known failure, but no longer fails");
    } else {
        result->grade = choice ? GRADE_CHOICE : GRADE_PASSED;
        result->message = g_steal_pointer(&choice);
    }
    return true;
}

static bool test_case(const Pass *pass, Bench *bench, SuiteCase *entry, GError **error) {
    const Conformance *conformance = pass->user;
    for (size_t i = 0; i < conformance->panel->subjects.count; i++) {
        const Jvm *jvm = conformance->panel->subjects.items[i];
        g_auto(Sighting) seen = {0};
        if (!observe(bench, jvm, entry, &seen, error) ||
            !grade(conformance, entry, jvm, &seen, conformance_result(conformance, entry, i), error)) {
            return false;
        }
    }
    return true;
}

static size_t result_count(const Conformance *conformance) {
    return conformance->suite->cases.count * conformance->panel->subjects.count;
}

bool conformance_run(Conformance *conformance, GError **error) {
    conformance->results = g_new0(Result, result_count(conformance));
    Pass pass = {.take = test_case, .suite = conformance->suite, .user = conformance};
    return run_pass(conformance->panel, &pass, error);
}

Result *conformance_result(const Conformance *conformance, const SuiteCase *entry, size_t subject) {
    size_t index = entry - conformance->suite->cases.items;
    return &conformance->results[index * conformance->panel->subjects.count + subject];
}

size_t conformance_count(const Conformance *conformance, Grade grade) {
    size_t count = 0;
    for (size_t i = 0; i < result_count(conformance); i++) count += conformance->results[i].grade == grade;
    return count;
}

const char *grade_name(Grade grade) {
    static const char *const names[GRADE_COUNT] = {"not run", "passed", "choice", "known", "failed", "unexpected pass"};
    return names[grade];
}

void conformance_clear(Conformance *conformance) {
    for (size_t i = 0; conformance->results && i < result_count(conformance); i++) {
        g_free(conformance->results[i].message);
        g_free(conformance->results[i].details);
    }
    g_free(conformance->results);
}
