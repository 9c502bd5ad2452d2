/* For test programs that run cases on one JVM, and print a line of JSON for each. */
#pragma once

#include "oracle/run/executor.h"
#include "oracle/run/support.h"

#include <jansson.h>

static inline Executor one_jvm_open(const char *name) {
    GError *error = NULL;
    Workspace *workspace = workspace_open(true, &error);
    char *support = workspace ? workspace_new_folder(workspace, &error) : NULL;
    Jvm *jvm = support && support_write(support, SUPPORT_RUNNER, &error) ? jvm_new(name, true, &error) : NULL;
    if (!jvm) fatal("%s", error->message);
    jvm->start_seconds = 10;
    return (Executor){.workspace = workspace, .jvm = jvm, .support = support};
}

static inline void one_jvm_close(Executor *executor) {
    executor_reset(executor);
    jvm_free((Jvm *)executor->jvm);
    g_free((char *)executor->support);
    workspace_close(executor->workspace);
}

/* The observation, or null if the case does not end. */
static inline json_t *observe(Executor *executor, const Case *test_case) {
    g_auto(Order) order = {.trial = {.classes = test_case, .depth = DEPTH_QUICK, .timeout = 30}};
    g_auto(Outcome) outcome = executor_run(executor, &order);
    return outcome.ending == ENDING_FINISHED ? json_string(outcome.text->str) : json_null();
}

static inline void print_line(json_t *line) {
    json_dumpf(line, stdout, 0);
    putchar('\n');
    json_decref(line);
}
