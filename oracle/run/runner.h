/* The client of jvmdiff.Runner, a JVM that runs case after case. Runner.java describes the protocol. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/run/jvm.h"
#include "oracle/run/outcome.h"

typedef struct Runner Runner;

/* Returns the request that runs a trial on any runner, or NULL on failure. */
GBytes *runner_request(const Trial *trial, GError **error);

/* Starts the JVM, with the runner's classes from `support`, and waits until it answers. On failure, returns NULL and
 * fills `failure`. */
Runner *runner_start(Workspace *workspace, const Jvm *jvm, const char *support, double timeout, bool trusted,
                     Outcome *failure);
void runner_stop(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_stop)

/* The JVM's newest class version, a space, and its name and version in its own words. */
const char *runner_version(const Runner *runner);

/* Runs the requests in order, under the timeout of `trial` for each, and returns how many outcomes it filled. It stops
 * after the first that is not ENDING_FINISHED, and the runner is then good only for runner_stop. The observation of a
 * program starts with its output, so programs are sent one at a time. */
size_t runner_run(Runner *runner, const Trial *trial, GBytes *const *requests, size_t count, Outcome *outcomes);
