#include "harness/campaign/given_case.h"

#include "fuzz/limit_variants.h"
#include "fuzz/mutate/contain.h"
#include "harness/cli/console.h"
#include "harness/compare/permitted.h"
#include "oracle/drive/plan.h"
#include "oracle/load/load.h"
#include "oracle/process/interrupt.h"

enum { STEADYING_ROUNDS = 3 };
/* The variants of a case that takes longer are only linked. */
static const double QUICK_CASE_SECONDS = 0.5;

/* Returns how many members it added to those left out. */
static unsigned leave_out_unsteady(const Trial *trial, const Outcome *one, const Outcome *other) {
    g_auto(GStrv) lines = g_strsplit(one->text->str, "\n", -1);
    g_auto(GStrv) other_lines = g_strsplit(other->text->str, "\n", -1);
    Arena arena = {0};
    Plan plan = plan_trial(&arena, trial);
    unsigned added = 0;
    for (size_t i = 0; i < plan.steps.count && lines[i] && other_lines[i]; i++) {
        char *key = g_str_equal(lines[i], other_lines[i]) ? NULL : step_member_key(&plan.steps.items[i]);
        added += key && g_hash_table_add(trial->left_out, key);
    }
    arena_free(&arena);
    return added;
}

/* A method that returns the time or an identity hash would make the whole case inconclusive. */
static bool steady(Bench *bench, const Trial *trial) {
    const Panel *panel = bench_panel(bench);
    g_auto(Outcome) one = bench_run(bench, panel->oracle, trial);
    g_auto(Outcome) other = bench_run(bench, panel->restless_oracle, trial);
    return leave_out_unsteady(trial, &one, &other) > 0;
}

static Judgement compare_whole(Campaign *campaign, Bench *bench, const Specimen *specimen) {
    Judgement judgement;
    for (int round = 0;; round++) {
        campaign_compare(campaign, bench, specimen, 1, &judgement);
        if (specimen->trial.main_class || round == STEADYING_ROUNDS || g_strcmp0(judgement.reason, UNSTEADY) != 0 ||
            !steady(bench, &specimen->trial)) {
            return judgement;
        }
    }
}

typedef struct {
    Campaign *campaign;
    Bench *bench;
    Specimen specimen;
    double deadline;
    uint64_t count, most;
    Judgement gravest;
    char *where; /* the probe that gave it */
} Probing;

static bool compare_probe(const LimitProbe *probe, void *context) {
    Probing *probing = context;
    Specimen specimen = probing->specimen;
    specimen.trial.classes = probe->variant;
    specimen.trial.only_class = probe->class_name;
    specimen.trial.brief = true;
    specimen.change = probe->name;
    Judgement judgement;
    double start = clock_seconds();
    campaign_compare(probing->campaign, probing->bench, &specimen, 1, &judgement);
    /* Reducing one finding is not to cost the probes that may show another. */
    if (judgement.finding && !probing->where) probing->deadline += clock_seconds() - start;
    if (verdict_is_fault(judgement.verdict) && judgement.verdict > probing->gravest.verdict) {
        probing->gravest = judgement;
        g_free(probing->where);
        probing->where = g_strdup_printf("%s in %s.%s", probe->name, probe->class_name, probe->method_name);
    }
    return ++probing->count < probing->most && clock_seconds() < probing->deadline &&
           campaign_goes_on(probing->campaign);
}

static void append_judgement(GString *line, Judgement judgement) {
    g_string_append(line, verdict_name(judgement.verdict));
    if (judgement.finding) g_string_append_printf(line, " (finding %s)", judgement.finding);
    if (judgement.verdict == VERDICT_INCONCLUSIVE) g_string_append_printf(line, " (%s)", judgement.reason);
    if (judgement.verdict == VERDICT_PERMITTED) {
        g_string_append_printf(line, " (%s, %s)", judgement.reason, permitted_rule_named(judgement.reason)->section);
    }
}

/* A program may do anything, so its variants are only linked too. */
static void probe_limits(Probing *probing, bool runs, GString *line) {
    const Case *classes = probing->specimen.trial.classes;
    if (!runs) probing->specimen.trial = (Trial){.depth = DEPTH_LINK};
    probing->specimen.trial.venue = VENUE_SHARED;
    probing->deadline = clock_seconds() + bench_panel(probing->bench)->timeout;
    limit_probes_visit(classes, compare_probe, probing);
    if (probing->count)
        g_string_append_printf(line, "; %" G_GUINT64_FORMAT " limit probe%s: ", probing->count, plural(probing->count));
    if (probing->count && !probing->where) g_string_append(line, "no difference");
    if (!probing->where) return;
    append_judgement(line, probing->gravest);
    g_string_append_printf(line, " at %s", probing->where);
    g_free(probing->where);
}

/* Whether the case can leave nothing behind in a JVM, as a generated one cannot. */
static bool is_harmless(const LoadedCase *loaded) {
    if (loaded->main_class) return false;
    Case copy = case_copy(&loaded->classes);
    bool harmless = case_contain(&copy);
    case_free(&copy);
    return harmless;
}

bool compare_given_case(Campaign *campaign, Bench *bench, const char *path, uint64_t most_probes, GError **error) {
    g_auto(LoadedCase) loaded = {0};
    if (!load_case(campaign_panel(campaign)->workspace, path, &loaded, error)) return false;
    g_autoptr(GHashTable) left_out = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool harmless = is_harmless(&loaded);
    Specimen specimen = {.trial = {.classes = &loaded.classes,
                                   .resources = &loaded.resources,
                                   .main_class = loaded.main_class,
                                   .depth = DEPTH_THOROUGH,
                                   .left_out = left_out,
                                   .venue = harmless ? VENUE_SHARED : VENUE_FRESH},
                         .origin = path};
    double start = clock_seconds();
    Judgement judgement = compare_whole(campaign, bench, &specimen);
    if (judgement.verdict == VERDICT_NOT_RUN) return true;
    g_autoptr(GString) line = g_string_new(NULL);
    append_judgement(line, judgement);
    if (judgement.verdict == VERDICT_AGREE && judgement.reason) {
        g_string_append_printf(line, ": %s %s", campaign_panel(campaign)->subjects.count == 1 ? "both" : "all",
                               judgement.reason);
    }
    unsigned unsteady = g_hash_table_size(left_out);
    if (unsteady) {
        g_string_append_printf(line, ", without %u %s from run to run", unsteady,
                               unsteady == 1 ? "member that varies" : "members that vary");
    }
    if (most_probes && !verdict_is_fault(judgement.verdict)) {
        double starts = campaign_panel(campaign)->oracle->start_seconds;
        VEC_FOREACH (jvm, campaign_panel(campaign)->subjects) starts += (*jvm)->start_seconds;
        bool runs = !loaded.main_class && judgement.verdict == VERDICT_AGREE &&
                    clock_seconds() - start < 2 * starts + QUICK_CASE_SECONDS;
        probe_limits(&(Probing){.campaign = campaign, .bench = bench, .specimen = specimen, .most = most_probes}, runs,
                     line);
        if (runs && !harmless) bench_reset(bench);
    }
    console_result("%s: %s", path, line->str);
    return true;
}
