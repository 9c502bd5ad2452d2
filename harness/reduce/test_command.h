/* A user's own test of whether a candidate shows the bug: a shell command that exits with 0 if it does. */
#pragma once

#include "harness/reduce/reduce.h"
#include "oracle/process/workspace.h"

/* Everything here is borrowed. */
typedef struct {
    Workspace *workspace;
    /* Runs in a scratch folder that holds the candidate as a class path, and gets that folder as $1. If its first word
     * is a relative path to a file, that is taken from the current folder. */
    const char *command;
    const Case *resources; /* other files for that folder, or NULL */
    unsigned jobs;
    double timeout;    /* in seconds; if 0, test_command_check sets it from how long the original takes */
    unsigned attempts; /* set by test_command_check: the runs that a candidate gets, more than one if it is flaky */
} TestCommand;

/* Fails unless the command accepts the original, and refuses an empty folder. */
bool test_command_check(TestCommand *test, const Case *original, GError **error);

/* For ReduceOptions, whose `user` is then the TestCommand. */
size_t test_command_first_with_bug(void *user, const Case *candidates, size_t count);
