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

/* Takes a case that crashed an engine's own copy of the VM, which printed `log`. It is reduced on the first subject
 * that it crashes too, or else on `checked_vm`, which may be NULL: a JVM from campaign_add_jvm that has the engine's
 * sanitizers. If it crashes none, it is kept as it is, under the signature of the log. */
void campaign_submit_crash(Campaign *campaign, Bench *bench, const Specimen *specimen, const char *log,
                           const Jvm *checked_vm);
/* As panel_add_jvm. */
const Jvm *campaign_add_jvm(Campaign *campaign, const char *name, GError **error);

/* Counts further cases that an engine executed, and did not pass to campaign_compare. */
void campaign_count_executed(Campaign *campaign, uint64_t count);
/* Counts inputs that were never run, by reason. */
void campaign_count_discarded(Campaign *campaign, const char *reason, uint64_t count);
/* Sets a figure of the engine's, which the summary lists. The one called "edges" is plotted as coverage. */
void campaign_set_figure(Campaign *campaign, const char *name, double value);
