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
    unsigned jobs;
    double timeout;        /* in seconds; if 0, test_command_check sets it from how long the original takes */
    const Case *rest;      /* the other files for that folder */
    bool varies_resources; /* a candidate is the files that are no classes, and `rest` the classes */
    unsigned attempts;     /* the runs that a candidate gets, more than one if the test is flaky */
} TestCommand;

/* Fails unless the command accepts the original classes, and refuses a folder without any. Sets `attempts`. */
bool test_command_check(TestCommand *test, const Case *original, GError **error);

/* Whether a test that seemed steady now fails on a case that it has accepted. Candidates then get more attempts. */
bool test_command_proves_flaky(TestCommand *test, const Case *accepted);

/* As ReduceOptions wants it. */
size_t test_command_first_with_bug(const TestCommand *test, const Case *candidates, size_t count);
