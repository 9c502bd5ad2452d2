/* One run of a command that compares cases and files findings. It counts verdicts, shows progress, and takes every
 * suspect down the one path: confirm, reduce, bucket, explain, store. Any thread may call the functions that take an
 * open campaign. */
#pragma once

#include "harness/compare/bench.h"
#include "harness/findings/specimen.h"

typedef struct Campaign Campaign;

const Panel *campaign_panel(const Campaign *campaign);

/* False once the time or the cases are used up, after Ctrl-C, and after a failure. */
bool campaign_goes_on(Campaign *campaign);
/* Infinite where only --cases bounds the run. */
double campaign_seconds_left(const Campaign *campaign);
/* Ends the run with status 2, and takes over the error. The first one is reported. */
void campaign_fail(Campaign *campaign, GError *error);

/* Compares the specimens on every JVM, counts them as executed and compared, and makes findings of those that differ,
 * crash or hang, which can take seconds. Give it a hundred or so at a time. `judgements` may be NULL. */
void campaign_compare(Campaign *campaign, Bench *bench, const Specimen *specimens, size_t count, Judgement *judgements);

/* Takes a case that crashed an engine's own copy of the VM, which printed `log`. It is reduced on the checked VM. If it
 * does not crash that, it is kept as it is, under the signature of the log. */
void campaign_submit_crash(Campaign *campaign, Bench *bench, const Specimen *specimen, const char *log);

/* Counts further cases that an engine executed, and did not pass to campaign_compare. */
void campaign_count_executed(Campaign *campaign, uint64_t count);
/* Counts inputs that were never run, by reason. */
void campaign_count_discarded(Campaign *campaign, const char *reason, uint64_t count);
/* Sets a figure of the engine's, which the summary lists. The one called "edges" is plotted as coverage. */
void campaign_set_figure(Campaign *campaign, const char *name, double value);

/* The rest is for the command that owns the campaign. */

typedef struct {
    char *out, *known;
    struct poptOption table[3];
} OutputOptions;

/* The entry for a command's option table that brings in --out and --known. */
struct poptOption output_options(OutputOptions *options);
void output_options_clear(OutputOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputOptions, output_options_clear)

typedef struct {
    const char *command; /* as the report is to name the run */
    const OutputOptions *output;
    bool fuzzes;    /* it shows progress, writes its folder whatever it finds, and does not reduce every suspect */
    double seconds; /* these two are unbounded if 0 */
    uint64_t most_cases;
    double reduction_seconds;
    unsigned reduction_jobs;
} CampaignSettings;

/* Returns NULL on failure. */
Campaign *campaign_open(Panel *panel, const CampaignSettings *settings, GError **error);
/* Writes the reports, and prints the counts. */
Status campaign_close(Campaign *campaign, GError **error);

const char *campaign_out(const Campaign *campaign);
/* Adds how often a sampled case, which stands for `weight` cases, executed each opcode. */
void campaign_count_opcodes(Campaign *campaign, const uint64_t *counts, uint64_t weight);
