/* What a case is expected to do, in the files beside it. */
#pragma once

#include "harness/conform/suite.h"
#include "oracle/run/outcome.h"

/* An outcome as an expectation gives it: a program's output, and how it exited unless with status 0; or a line for each
 * step of the driver, with its label. Free it with g_strfreev. */
char **expectation_lines(const Trial *trial, const Outcome *outcome);

/* Sets `expected` of every case for which something is recorded. */
bool expectations_read(Suite *suite, GError **error);
/* Writes the files of the selected cases. */
bool expectations_write(const Suite *suite, GError **error);

/* Finds whether the specification leaves open all in which `actual` differs from what is expected. Sets `reason`, for
 * the caller to free, if so. */
bool expectation_choice(const SuiteCase *entry, char **actual, char **reason, GError **error);
