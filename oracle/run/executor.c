#include "oracle/run/executor.h"

#include "oracle/run/standalone.h"

enum { START_ATTEMPTS = 3 };

/* A loaded machine is slow to start a JVM, and that is no fault of the case. */
static double start_allowance(const Jvm *jvm) { return 3 * jvm->start_seconds + 0.1; }

void order_clear(Order *order) { g_clear_pointer(&order->request, g_bytes_unref); }

void executor_reset(Executor *executor) {
    g_clear_pointer(&executor->runner, runner_stop);
    executor->ran_out = false;
}

static bool ensure_runner(Executor *executor, GError **error) {
    g_auto(Outcome) failure = {0};
    for (int attempt = 0; attempt < START_ATTEMPTS && !executor->runner; attempt++) {
        outcome_clear(&failure);
        executor->runner = runner_start(executor->workspace, executor->jvm, executor->support,
                                        10 * start_allowance(executor->jvm) + 5, false, &failure);
    }
    if (executor->runner) return true;
    g_autofree char *summary = outcome_summary(&failure);
    return fail(error, "the JVM '%s' no longer starts: %s%s", executor->jvm->name, summary,
                executor->workspace->sandbox ? " (a wrapper that writes files or uses TCP needs --no-sandbox)" : "");
}

static bool prepare(Order *orders, size_t count, GBytes **requests, GError **error) {
    for (size_t i = 0; i < count; i++) {
        if (!orders[i].request) orders[i].request = runner_request(&orders[i].trial, error);
        requests[i] = orders[i].request;
        if (!requests[i]) return false;
    }
    return true;
}

static size_t run_shared(Executor *executor, Order *orders, size_t count, Outcome *outcomes) {
    g_autoptr(GError) error = NULL;
    g_autofree GBytes **requests = g_new(GBytes *, count);
    if (!prepare(orders, count, requests, &error) || !ensure_runner(executor, &error)) {
        outcomes[0] = outcome_not_run(error);
        return 1;
    }
    size_t done = runner_run(executor->runner, &orders->trial, requests, count, outcomes);
    for (size_t i = 0; i < done && !executor->ran_out; i++) executor->ran_out = outcome_ran_out(&outcomes[i], SIZE_MAX);
    if (outcomes[done - 1].ending != ENDING_FINISHED) executor_reset(executor);
    return done;
}

size_t executor_run_some(Executor *executor, Order *orders, size_t count, Outcome *outcomes) {
    Trial trial = orders->trial;
    if (trial.venue == VENUE_SHARED && !executor->jvm->isolated) {
        return run_shared(executor, orders, trial.main_class ? 1 : count, outcomes);
    }
    if (trial.venue == VENUE_SHARED) trial.venue = VENUE_FRESH_DRIVEN;
    outcomes[0] = standalone_run(executor->workspace, executor->jvm, &trial, start_allowance(executor->jvm), false);
    return 1;
}

Outcome executor_run(Executor *executor, Order *order) {
    Outcome outcome;
    executor_run_some(executor, order, 1, &outcome);
    return outcome;
}
