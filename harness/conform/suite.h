/* The cases in a folder: programs, other classes, and the rows of tables. docs/conformance.md says how they lie. */
#pragma once

#include "harness/conform/table.h"
#include "oracle/drive/trial.h"
#include "oracle/load/load.h"

typedef struct {
    char *name;        /* its path from the suite's folder; a row's is that of its table, then its own */
    char *section;     /* the first part of the name */
    char *path;        /* of its folder, file or table */
    char *expectation; /* the path of the file that holds what is expected */
    const char *row;   /* the end of the name, if it is a row's */
    Choice choice;     /* of a row */
    char **expected;   /* lines, or NULL if there are none yet */
    bool selected;
    Case files;
    LoadedCase loaded; /* once suite_load has run, if it is selected */
} SuiteCase;

typedef struct {
    VEC(SuiteCase) cases; /* by path; a table's rows are together, in its order */
    Case library;         /* sources for every case that is no row */
} Suite;

/* Finds the cases, and selects them all. `suite` is zeroed at first, and is the caller's to clear either way. */
bool suite_find(const char *folder, Suite *suite, GError **error);

/* Keeps selected the cases that match a pattern of `only`, unless that is NULL, and none of `skip`. A pattern with * or
 * ? has to match the whole name; any other, some part of it. A name that starts with = matches only that case. */
bool suite_select(Suite *suite, char **only, char **skip, GError **error);

/* Reads and compiles the selected cases. */
bool suite_load(Suite *suite, Workspace *workspace, GError **error);

/* How a loaded case is run. */
Trial suite_trial(const SuiteCase *entry);

void suite_clear(Suite *suite);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suite, suite_clear)
