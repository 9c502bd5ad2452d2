#include "harness/campaign/campaign.h"

#include "harness/campaign/pace.h"
#include "harness/campaign/progress.h"
#include "harness/cli/console.h"
#include "harness/compare/refusal.h"
#include "harness/findings/checked.h"
#include "harness/findings/intake.h"
#include "harness/report/reports.h"
#include "harness/store/known.h"
#include "harness/store/store.h"
#include "oracle/process/interrupt.h"
#include "vm/classfile/opcodes.h"

#include <math.h>
#include <signal.h>

#define DEFAULT_OUT "jvmdiff-out"

enum { TICK_MICROSECONDS = 250000, TICKS_BETWEEN_SAVES = 20, TICKS_BETWEEN_LOG_LINES = 40 };

enum { FIRST_CHECKED_CASE = 1024, CHECKED_SAMPLE = 64 };

struct Campaign {
    Panel *panel;
    CampaignSettings settings;
    const char *out;
    json_t *known;
    Intake *intake;
    CheckedVms *checked;
    atomic_uint_fast64_t agreed;
    atomic_bool concluded; /* on some case */
    Tally *tally;
    double start;
    Pace pace;
    GMutex lock; /* of the rest */
    GError *failure;
    GAsyncQueue *closing;
    GThread *watcher;
};

struct poptOption output_options(OutputOptions *options) {
    const struct poptOption table[COUNT_OF(options->table)] = {
        {"out", 'o', POPT_ARG_STRING, (void *)&options->out, 0, "the folder to add to (default: " DEFAULT_OUT ")",
         "DIR"},
        known_option(&options->known),
        POPT_TABLEEND,
    };
    memcpy(options->table, table, sizeof table);
    return (struct poptOption){NULL, 0, POPT_ARG_INCLUDE_TABLE, options->table, 0, "Findings:", NULL};
}

void output_options_clear(OutputOptions *options) {
    g_free(options->out);
    g_free(options->known);
}

const Panel *campaign_panel(const Campaign *campaign) { return campaign->panel; }
const char *campaign_out(const Campaign *campaign) { return campaign->out; }

static double elapsed(const Campaign *campaign) { return clock_seconds() - campaign->start; }

double campaign_seconds_left(const Campaign *campaign) {
    return campaign->settings.seconds ? campaign->settings.seconds - elapsed(campaign) : INFINITY;
}

static bool has_failed(Campaign *campaign) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&campaign->lock);
    return campaign->failure != NULL;
}

bool campaign_goes_on(Campaign *campaign) {
    uint64_t most = campaign->settings.most_cases;
    return !interrupt_requested() && campaign_seconds_left(campaign) > 0 && !has_failed(campaign) &&
           (!most || tally_get(campaign->tally, NULL, "cases") < most);
}

void campaign_fail(Campaign *campaign, GError *error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&campaign->lock);
    if (campaign->failure) g_error_free(error);
    if (!campaign->failure) campaign->failure = error;
}

void campaign_count_executed(Campaign *campaign, uint64_t count) { tally_add(campaign->tally, NULL, "cases", count); }

void campaign_count_discarded(Campaign *campaign, const char *reason, uint64_t count) {
    if (count) tally_add(campaign->tally, "discarded_by_reason", reason, count);
}

void campaign_count_opcodes(Campaign *campaign, const uint64_t *counts, uint64_t weight) {
    uint64_t instructions = 0;
    for (size_t i = 0; i < OPCODE_COUNT; i++) {
        if (counts[i]) tally_add(campaign->tally, "opcodes_executed", opcode_table[i].name, counts[i]);
        if (i != OP_wide) instructions += counts[i];
    }
    tally_add(campaign->tally, NULL, "sampled_cases", 1);
    tally_add(campaign->tally, NULL, "instructions", instructions * weight);
}

void campaign_set_figure(Campaign *campaign, const char *name, double value) {
    tally_set_figure(campaign->tally, name, value);
}

typedef Judgement Submit(Intake *intake, const Specimen *specimen, Suspect *suspect, GError **error);

static Judgement submit(Campaign *campaign, Submit *path, const Specimen *specimen, Suspect *suspect) {
    GError *error = NULL;
    Verdict suspected = suspect_verdict(suspect);
    Judgement judgement = path(campaign->intake, specimen, suspect, &error);
    if (error) campaign_fail(campaign, error);
    if (judgement.finding && suspected == VERDICT_HANG) pace_note_hang(&campaign->pace);
    if (judgement.finding) tally_add(campaign->tally, "occurrences", judgement.finding, 1);
    if (judgement.verdict == VERDICT_AGREE) tally_add(campaign->tally, "false_alarms", verdict_name(suspected), 1);
    return judgement;
}

/* A program that only differs is not run again, as that could take long. */
static bool may_be_memory_fault(const Suspect *suspect) {
    Judgement judgement = suspect_judgement(suspect);
    return suspect->subject->kind == JVM_OWN && !g_str_has_prefix(suspect->subject->name, CHECKED_SUBJECT) &&
           !judgement.oracle_at_fault &&
           (judgement.verdict == VERDICT_CRASH || (judgement.verdict == VERDICT_DIFFER && !suspect->trial.main_class));
}

static Judgement settle(Campaign *campaign, Bench *bench, const Specimen *specimen, const Trial *trial,
                        const Outcome *expected, const Witness *witness) {
    Judgement judgement = witness->judgement;
    bool needs_a_process = g_strcmp0(judgement.reason, ENDS_THE_RUNNER) == 0;
    if (!verdict_is_fault(judgement.verdict) && !needs_a_process) return judgement;
    if (has_failed(campaign)) return (Judgement){.verdict = VERDICT_NOT_RUN};
    g_auto(Suspect) suspect = suspect_from(bench, trial, expected, witness);
    /* The reducer renames classes, and a finding is run as a whole. */
    if (needs_a_process || trial->only_class) {
        if (needs_a_process) suspect.trial.venue = VENUE_FRESH;
        suspect.trial.only_class = NULL;
        g_auto(Suspect) fresh = suspect_retry(&suspect, &suspect.trial);
        suspect_replace(&suspect, &fresh);
    }
    if (!verdict_is_fault(suspect_verdict(&suspect))) return suspect_judgement(&suspect);
    if (may_be_memory_fault(&suspect)) checked_vms_take(campaign->checked, &suspect);
    return submit(campaign, intake_submit, specimen, &suspect);
}

static Trial trial_of(const Campaign *campaign, const Specimen *specimen) {
    Trial trial = specimen->trial;
    trial.interruptible = true;
    trial.twice = campaign->panel->compiles;
    return trial;
}

/* A memory fault need not show at all without sanitizers. So a sample of the cases runs under them too, once the run is
 * long enough to be worth another JVM. */
static void check_memory(Campaign *campaign, Bench *bench, const Specimen *specimen) {
    uint64_t number = campaign->agreed++;
    if (number < FIRST_CHECKED_CASE || number % CHECKED_SAMPLE) return;
    bool is_own = false;
    VEC_FOREACH (subject, campaign->panel->subjects) is_own |= (*subject)->kind == JVM_OWN;
    g_auto(Suspect) suspect = {.bench = bench, .trial = trial_of(campaign, specimen)};
    if (is_own && checked_vms_crash(campaign->checked, bench, &suspect.trial) &&
        checked_vms_take(campaign->checked, &suspect))
        submit(campaign, intake_submit, specimen, &suspect);
}

void campaign_compare(Campaign *campaign, Bench *bench, const Specimen *specimens, size_t count,
                      Judgement *judgements) {
    g_autofree Trial *trials = g_new(Trial, count);
    g_autofree Comparison *comparisons = g_new(Comparison, count);
    double timeout = campaign->settings.fuzzes ? pace_timeout(&campaign->pace, campaign->panel->timeout) : 0;
    for (size_t i = 0; i < count; i++) {
        trials[i] = trial_of(campaign, &specimens[i]);
        trials[i].timeout = timeout;
    }
    bench_compare(bench, NULL, trials, count, comparisons);
    for (size_t i = 0; i < count; i++) {
        pace_note(&campaign->pace, &comparisons[i]);
        trials[i].timeout = 0;
        g_auto(Comparison) comparison = comparisons[i];
        Judgement gravest = {.verdict = VERDICT_AGREE};
        for (size_t side = 0; side < comparison.witness_count; side++) {
            Judgement judgement =
                settle(campaign, bench, &specimens[i], &trials[i], &comparison.expected, &comparison.witnesses[side]);
            if (judgement.verdict > gravest.verdict) gravest = judgement;
        }
        if (gravest.verdict == VERDICT_NOT_RUN && gravest.reason && !interrupt_requested()) {
            GError *error = NULL;
            fail(&error, "%s", gravest.reason);
            campaign_fail(campaign, error);
        }
        if (gravest.verdict != VERDICT_NOT_RUN) tally_case(campaign->tally, &specimens[i], &comparison, gravest);
        /* The limit probes of a given case do not stand in for it. */
        bool is_probe = !campaign->settings.fuzzes && specimens[i].change;
        if (!is_probe && gravest.verdict != VERDICT_INCONCLUSIVE && gravest.verdict != VERDICT_NOT_RUN)
            campaign->concluded = true;
        if (judgements && gravest.verdict == VERDICT_AGREE && !is_probe)
            gravest.reason = refusal_in(&trials[i], &comparison.expected);
        if (judgements) judgements[i] = gravest;
        if (campaign->settings.fuzzes && gravest.verdict == VERDICT_AGREE) check_memory(campaign, bench, &specimens[i]);
    }
}

void campaign_submit_crash(Campaign *campaign, Bench *bench, const Specimen *specimen, const char *log) {
    g_auto(Suspect) suspect = {.bench = bench, .trial = trial_of(campaign, specimen)};
    suspect.trial.interruptible = false;
    if (checked_vms_take(campaign->checked, &suspect)) {
        submit(campaign, intake_submit, specimen, &suspect);
        return;
    }
    suspect.subject = campaign->panel->subjects.items[0];
    suspect = suspect_retry(&suspect, &suspect.trial);
    Witness *witness = suspect.comparison.witnesses;
    outcome_clear(&witness->outcome);
    g_autofree char *text = g_utf8_make_valid(log, -1);
    *witness = (Witness){witness->jvm, outcome_empty(ENDING_SIGNALLED, text), {.verdict = VERDICT_CRASH}};
    witness->outcome.status = SIGABRT;
    submit(campaign, intake_keep, specimen, &suspect);
}

static bool save_run(Campaign *campaign, const json_t *run, GError **error) {
    return store_create(campaign->out, error) && store_put_run(campaign->out, run, error);
}

/* The counts are saved as they grow, so that a run that is killed leaves them too. */
static void *watch(void *data) {
    Campaign *campaign = data;
    for (unsigned tick = 1; !g_async_queue_timeout_pop(campaign->closing, TICK_MICROSECONDS); tick++) {
        tally_sample(campaign->tally, elapsed(campaign));
        if (console_is_terminal() || tick % TICKS_BETWEEN_LOG_LINES == 0) {
            progress_show(campaign->tally, elapsed(campaign),
                          interrupt_requested() ? 0 : campaign_seconds_left(campaign));
        }
        if (tick % TICKS_BETWEEN_SAVES != 1) continue;
        g_autoptr(json_t) run = tally_snapshot(campaign->tally, elapsed(campaign), false);
        GError *error = NULL;
        if (!save_run(campaign, run, &error)) campaign_fail(campaign, error);
    }
    return NULL;
}

static bool always_writes(const CampaignSettings *settings) { return settings->fuzzes || settings->output->out; }

Campaign *campaign_open(Panel *panel, const CampaignSettings *settings, GError **error) {
    const char *out = settings->output->out ? settings->output->out : DEFAULT_OUT;
    g_autoptr(json_t) known = known_read(out, settings->output->known, error);
    if (!known || (always_writes(settings) && !store_create(out, error))) return NULL;
    MinimizeOptions minimize = {settings->reduction_seconds, settings->reduction_jobs, !settings->fuzzes};
    double deadline = settings->seconds ? clock_seconds() + settings->seconds : INFINITY;
    Campaign *campaign = g_new(Campaign, 1);
    *campaign = (Campaign){
        .panel = panel,
        .settings = *settings,
        .out = out,
        .known = json_incref(known),
        .intake = intake_new(&(IntakeOptions){out, settings->command, known, minimize, !settings->fuzzes, deadline}),
        .checked = checked_vms_new(panel),
        .tally = tally_new(settings->command, panel),
        .start = clock_seconds(),
        .closing = g_async_queue_new()};
    if (settings->fuzzes) campaign->watcher = g_thread_new("watch", watch, campaign);
    return campaign;
}

static Status conclude(Campaign *campaign, GError **error) {
    g_autoptr(json_t) run = tally_snapshot(campaign->tally, elapsed(campaign), !campaign->failure);
    const json_t *counts = json_object_get(run, "counts");
    size_t new_count = 0, known_count = 0;
    const char *id;
    json_t *occurrences;
    json_object_foreach(json_object_get(counts, "occurrences"), id, occurrences) {
        ++*(json_object_get(campaign->known, id) ? &known_count : &new_count);
    }
    json_int_t compared = json_count(counts, "compared");
    if (campaign->settings.fuzzes && compared) progress_sum_up(run);
    if (always_writes(&campaign->settings) || new_count + known_count) {
        bool written = save_run(campaign, run, error) && reports_write(campaign->out, campaign->known, NULL, error);
        if (written && compared) reports_announce(campaign->out, new_count, known_count);
    }
    if (!*error && !new_count && !known_count && !campaign->concluded) {
        fail(error, compared ? "every case was inconclusive" : "nothing was compared");
    }
    return new_count ? STATUS_DIFFERENCE : STATUS_CLEAN;
}

Status campaign_close(Campaign *campaign, GError **error) {
    g_async_queue_push(campaign->closing, campaign);
    if (campaign->watcher) g_thread_join(campaign->watcher);
    GError *last = NULL;
    Status status = conclude(campaign, &last);
    if (last) campaign_fail(campaign, last);
    if (campaign->failure) g_propagate_error(error, campaign->failure);
    g_async_queue_unref(campaign->closing);
    intake_free(campaign->intake);
    checked_vms_free(campaign->checked);
    tally_free(campaign->tally);
    json_decref(campaign->known);
    g_free(campaign);
    return status;
}
