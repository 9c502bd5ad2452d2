/* Runs a case in a process of its own, from a folder, as anyone could by hand. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/run/jvm.h"
#include "oracle/run/outcome.h"

/* Writes the case with all that it takes to run it. The class to start is Main, unless the case has another use for
 * that name. */
bool standalone_write_reproducer(const Trial *trial, const char *folder, GError **error);
/* Gives the classes that are written for that purpose, if any, in `drivers`, which must be empty. */
bool standalone_drivers(const Trial *trial, Case *drivers, GError **error);
/* The class to start, for the caller to free. */
char *standalone_entry(const Trial *trial);
/* The line that runs such a folder, for the caller to free. */
char *standalone_command_line(const Jvm *jvm, const Trial *trial, const char *folder);

/* `start_seconds` is added to the trial's timeout. A `trusted` case is our own, and runs outside the sandbox. */
Outcome standalone_run(Workspace *workspace, const Jvm *jvm, const Trial *trial, double start_seconds, bool trusted);
