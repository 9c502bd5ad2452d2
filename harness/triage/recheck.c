#include "harness/triage/recheck.h"

#include "harness/cli/console.h"
#include "harness/findings/confirm.h"
#include "harness/findings/record.h"

enum { RUNS = 3 };

typedef struct {
    const char *out;
    const json_t *records; /* of one pair of JVMs */
    atomic_uint taken, failing, undecided;
} Recheck;

typedef struct {
    unsigned runs, faults;
    Judgement other; /* the gravest that is no fault */
} Tries;

static Tries try_on(Bench *bench, const Jvm *subject, const Trial *trial) {
    Tries tries = {0};
    for (bool hangs = false; tries.runs < RUNS && !hangs; tries.runs++) {
        g_auto(Suspect) tried = suspect_try_patiently(bench, subject, trial);
        confirm_exhaustion(&tried);
        Judgement judgement = suspect_judgement(&tried);
        hangs = judgement.verdict == VERDICT_HANG;
        tries.faults += verdict_is_fault(judgement.verdict);
        if (!verdict_is_fault(judgement.verdict) && judgement.verdict > tries.other.verdict) tries.other = judgement;
    }
    return tries;
}

static const char *state_of(const json_t *record, Tries tries) {
    if (tries.faults) return tries.faults == tries.runs ? "still fails" : "flaky";
    if (tries.other.verdict != VERDICT_AGREE) return verdict_name(tries.other.verdict);
    return g_str_equal(json_text(record, "recurs"), recurrence_name(RECURS_ALWAYS)) ? "fixed" : "not seen";
}

static void recheck_one(Recheck *recheck, Bench *bench, const json_t *record) {
    g_auto(LoadedCase) loaded = {0};
    g_autoptr(GError) error = NULL;
    Trial trial;
    if (!record_load(recheck->out, record, &loaded, &trial, &error)) {
        console_problem("%s", error->message);
        recheck->undecided++;
        return;
    }
    trial.interruptible = true;
    bool known = json_is_string(json_object_get(record, "known"));
    const Panel *panel = bench_panel(bench);
    trial.twice |= panel->compiles;
    VEC_FOREACH (subject, panel->subjects) {
        Tries tries = try_on(bench, *subject, &trial);
        recheck->failing += tries.faults && !known;
        recheck->undecided += !tries.faults && tries.other.verdict > VERDICT_PERMITTED;
        console_result("%s  %-11s  %s%s%s%s", json_text(record, "id"), state_of(record, tries),
                       json_text(record, "signature"), panel->subjects.count > 1 ? ", on " : "",
                       panel->subjects.count > 1 ? (*subject)->name : "", known ? " (known)" : "");
    }
}

static void recheck_some(Bench *bench, unsigned worker, void *user) {
    Recheck *recheck = user;
    for (const json_t *record; (record = json_array_get(recheck->records, recheck->taken++));)
        recheck_one(recheck, bench, record);
}

/* Returns an object from a pair of JVMs to its records, or NULL on failure. */
static json_t *group_by_jvms(const json_t *records, const PanelOptions *options, GError **error) {
    g_autoptr(json_t) groups = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const char *subject = options->subjects ? "" : record_preset(record, "subject", error);
        const char *oracle = options->oracle || !subject ? "" : record_preset(record, "oracle", error);
        if (!subject || !oracle) return NULL;
        g_autofree char *key =
            g_strjoin("\n", oracle, subject, json_is_true(json_object_get(record, "strict")) ? "strict" : "", NULL);
        if (!json_object_get(groups, key)) json_object_set_new(groups, key, json_array());
        json_array_append(json_object_get(groups, key), record);
    }
    return g_steal_pointer(&groups);
}

static bool recheck_group(Recheck *recheck, const json_t *records, PanelOptions options, GError **error) {
    const json_t *first = json_array_get(records, 0);
    char *subjects[] = {record_preset(first, "subject", NULL), NULL};
    if (!options.oracle) options.oracle = record_preset(first, "oracle", NULL);
    if (!options.subjects) options.subjects = subjects;
    options.strict |= json_is_true(json_object_get(first, "strict"));
    g_autoptr(Panel) panel = panel_open(&options, error);
    if (!panel) return false;
    recheck->records = records;
    recheck->taken = 0;
    benches_work(panel, MIN(panel->jobs, json_array_size(records)), recheck_some, recheck);
    return true;
}

Status recheck_findings(const char *out, const json_t *records, const PanelOptions *options, GError **error) {
    g_autoptr(json_t) groups = group_by_jvms(records, options, error);
    Recheck recheck = {.out = out};
    const char *key;
    json_t *group;
    json_object_foreach(groups, key, group) {
        if (!recheck_group(&recheck, group, *options, error)) return STATUS_TROUBLE;
    }
    if (recheck.undecided && !recheck.failing)
        fail(error, "%u finding%s could not be judged", recheck.undecided, plural(recheck.undecided));
    return recheck.failing ? STATUS_DIFFERENCE : STATUS_CLEAN;
}
