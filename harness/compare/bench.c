#include "harness/compare/bench.h"

#include "oracle/run/executor.h"

struct Bench {
    const Panel *panel;
    VEC(Executor) executors;
};

Bench *bench_new(const Panel *panel) {
    Bench *bench = g_new0(Bench, 1);
    bench->panel = panel;
    return bench;
}

void bench_reset(Bench *bench) {
    VEC_FOREACH (executor, bench->executors) executor_reset(executor);
}

void bench_free(Bench *bench) {
    bench_reset(bench);
    VEC_FREE(bench->executors);
    g_free(bench);
}

const Panel *bench_panel(const Bench *bench) { return bench->panel; }

static Executor *executor_for(Bench *bench, const Jvm *jvm) {
    VEC_FOREACH (executor, bench->executors) {
        if (executor->jvm == jvm) return executor;
    }
    Executor added = {.workspace = bench->panel->workspace, .jvm = jvm, .support = bench->panel->support};
    VEC_PUSH(bench->executors, added);
    return &VEC_LAST(bench->executors);
}

bool bench_ran_out(Bench *bench, const Jvm *jvm) { return executor_for(bench, jvm)->ran_out; }

static Order order_for(const Bench *bench, const Trial *trial) {
    Order order = {.trial = *trial};
    if (!trial->timeout) order.trial.timeout = bench->panel->timeout;
    return order;
}

Outcome bench_run(Bench *bench, const Jvm *jvm, const Trial *trial) {
    g_auto(Order) order = order_for(bench, trial);
    return executor_run(executor_for(bench, jvm), &order);
}

static void run_all(Bench *bench, const Jvm *jvm, Order *orders, size_t count, Outcome *outcomes) {
    for (size_t done = 0; done < count;) {
        done += executor_run_some(executor_for(bench, jvm), orders + done, count - done, outcomes + done);
    }
}

void bench_compare(Bench *bench, const Jvm *subject, const Trial *trials, size_t count, Comparison *comparisons) {
    const Panel *panel = bench->panel;
    size_t subject_count = subject ? 1 : panel->subjects.count;
    g_autofree Order *orders = g_new(Order, count);
    g_autofree Outcome *outcomes = g_new(Outcome, count);
    for (size_t i = 0; i < count; i++) orders[i] = order_for(bench, &trials[i]);
    run_all(bench, panel->oracle, orders, count, outcomes);
    for (size_t i = 0; i < count; i++) {
        comparisons[i] = (Comparison){outcomes[i], g_new(Witness, subject_count), subject_count};
    }
    for (size_t side = 0; side < subject_count; side++) {
        const Jvm *jvm = subject ? subject : panel->subjects.items[side];
        run_all(bench, jvm, orders, count, outcomes);
        for (size_t i = 0; i < count; i++) {
            Hearing hearing = {&trials[i], panel->oracle, jvm, panel->strict, 0, NULL};
            Judgement judgement = judge(&hearing, &comparisons[i].expected, &outcomes[i]);
            comparisons[i].witnesses[side] = (Witness){jvm, outcomes[i], judgement};
        }
    }
    for (size_t i = 0; i < count; i++) order_clear(&orders[i]);
}

void comparison_clear(Comparison *comparison) {
    outcome_clear(&comparison->expected);
    for (size_t i = 0; i < comparison->witness_count; i++) outcome_clear(&comparison->witnesses[i].outcome);
    g_free(comparison->witnesses);
    *comparison = (Comparison){0};
}

typedef struct {
    const Panel *panel;
    void (*work)(Bench *bench, unsigned number, void *user);
    void *user;
    atomic_uint started;
} Crew;

static void *work_at_bench(void *data) {
    Crew *crew = data;
    g_autoptr(Bench) bench = bench_new(crew->panel);
    crew->work(bench, crew->started++, crew->user);
    return NULL;
}

void benches_work(const Panel *panel, unsigned count, void (*work)(Bench *bench, unsigned number, void *user),
                  void *user) {
    Crew crew = {panel, work, user, 0};
    g_autofree GThread **threads = g_new(GThread *, count);
    for (unsigned i = 0; i < count; i++) threads[i] = g_thread_new("bench", work_at_bench, &crew);
    for (unsigned i = 0; i < count; i++) g_thread_join(threads[i]);
}
