#include "oracle/run/executor.h"

#include "oracle/process/interrupt.h"
#include "oracle/run/standalone.h"

enum { START_ATTEMPTS = 3 };

void order_clear(Order *order) { g_clear_pointer(&order->request, g_bytes_unref); }

void executor_reset(Executor *executor) {
    g_clear_pointer(&executor->runner, runner_stop);
    g_clear_pointer(&executor->failure, g_free);
    executor->ran_out = false;
}

/* Returns NULL, or why there is no runner. */
static const char *ensure_runner(Executor *executor) {
    g_auto(Outcome) failure = {0};
    for (int attempt = 0; attempt < START_ATTEMPTS && !executor->runner && !executor->failure; attempt++) {
        outcome_clear(&failure);
        executor->runner = runner_start(executor->workspace, executor->jvm, executor->support,
                                        jvm_patient_start_seconds(executor->jvm), false, &failure);
    }
    if (executor->runner || executor->failure) return executor->failure;
    g_autofree char *summary = outcome_summary(&failure);
    return executor->failure = jvm_lost(executor->jvm, executor->workspace->sandbox, summary);
}

/* Returns how many of the orders, from the first on, have a request. */
static size_t prepare(Order *orders, size_t count, GBytes **requests) {
    for (size_t i = 0; i < count; i++) {
        if (!orders[i].request) orders[i].request = runner_request(&orders[i].trial, NULL);
        requests[i] = orders[i].request;
        if (!requests[i]) return i;
    }
    return count;
}

static size_t run_shared(Executor *executor, Order *orders, size_t count, Outcome *outcomes) {
    g_autofree GBytes **requests = xcalloc(count, sizeof *requests);
    count = prepare(orders, count, requests);
    Trial trial = orders->trial;
    /* A runner's first case pays for warming it up. Under a short timeout, one restart would lead to the next. */
    if (!executor->runner) {
        trial.timeout += jvm_start_allowance(executor->jvm);
        count = MIN(count, 1);
    }
    const char *failure = count ? ensure_runner(executor) : NULL;
    if (failure || !count) {
        outcomes[0] = outcome_empty(failure ? ENDING_NOT_RUN : ENDING_NO_DRIVER, failure);
        return 1;
    }
    size_t done = runner_run(executor->runner, &trial, requests, count, outcomes);
    for (size_t i = 0; i < done && !executor->ran_out; i++) {
        executor->ran_out = what_ran_out(outcomes[i].text->str, outcomes[i].text->len) != NULL;
    }
    if (outcomes[done - 1].ending != ENDING_FINISHED) executor_reset(executor);
    return done;
}

size_t executor_run_some(Executor *executor, Order *orders, size_t count, Outcome *outcomes) {
    Trial trial = orders->trial;
    if (trial.interruptible && interrupt_requested()) {
        outcomes[0] = outcome_empty(ENDING_INTERRUPTED, NULL);
        return 1;
    }
    if (trial.venue == VENUE_SHARED && !executor->jvm->isolated) {
        return run_shared(executor, orders, trial.main_class ? 1 : count, outcomes);
    }
    if (trial.venue == VENUE_SHARED) trial.venue = VENUE_FRESH_DRIVEN;
    outcomes[0] = standalone_run(executor->workspace, executor->jvm, &trial, jvm_start_allowance(executor->jvm), false);
    return 1;
}

Outcome executor_run(Executor *executor, Order *order) {
    Outcome outcome;
    executor_run_some(executor, order, 1, &outcome);
    return outcome;
}
