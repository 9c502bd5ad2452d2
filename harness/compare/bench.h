/* Where one thread runs and compares cases: a long-lived runner for each JVM, started when first needed. */
#pragma once

#include "harness/compare/panel.h"
#include "harness/compare/verdict.h"

typedef struct Bench Bench;

Bench *bench_new(const Panel *panel);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

const Panel *bench_panel(const Bench *bench);

/* Runs one trial on one JVM. A timeout of 0, here and below, stands for the panel's. */
Outcome bench_run(Bench *bench, const Jvm *jvm, const Trial *trial);

typedef struct {
    const Jvm *jvm;
    Outcome outcome;
    Judgement judgement;
} Witness;

typedef struct {
    Outcome expected;   /* the oracle's */
    Witness *witnesses; /* one for each subject */
    size_t witness_count;
} Comparison;

/* Runs the trials, which have one venue and one timeout, on the oracle and on `subject`, or on every subject if that is
 * NULL. Fills a comparison for each. Large batches are much the fastest. */
void bench_compare(Bench *bench, const Jvm *subject, const Trial *trials, size_t count, Comparison *comparisons);

/* Takes a zeroed Comparison too, and leaves one. */
void comparison_clear(Comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

/* Whether the JVM's runner has run out of stack or heap, which may have left its class library broken. */
bool bench_ran_out(Bench *bench, const Jvm *jvm);
/* Ends the runners, so that the next case meets new ones. */
void bench_reset(Bench *bench);

/* Calls `work` on `count` threads, each with a bench of its own and its number from 0, and returns when all have. */
void benches_work(const Panel *panel, unsigned count, void (*work)(Bench *bench, unsigned number, void *user),
                  void *user);
