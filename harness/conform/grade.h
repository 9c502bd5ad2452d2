/* Runs a suite on the subjects, and grades each result. */
#pragma once

#include "harness/compare/panel.h"
#include "harness/conform/suite.h"

typedef enum {
    GRADE_NOT_RUN,
    GRADE_PASSED,
    GRADE_CHOICE, /* differs only where the specification leaves a choice */
    GRADE_KNOWN,  /* fails, and is listed as failing */
    GRADE_FAILED,
    GRADE_UNEXPECTED_PASS,
    GRADE_COUNT
} Grade;

typedef struct {
    Grade grade;
    char *message; /* one line, unless the case passed or was not run */
    char *details; /* of a failure: the differing lines, and what else the JVM printed; otherwise NULL */
    double seconds;
} Result;

typedef struct {
    const Panel *panel;
    Suite *suite;
    GHashTable *known;
    Result *results; /* see conformance_result */
} Conformance;

/* Sets what is expected of each selected case to what `jvm` does. */
bool conformance_record(const Panel *panel, Suite *suite, const Jvm *jvm, GError **error);

/* Fills the results. After a failure, such as Ctrl-C or a JVM that no longer starts, some are GRADE_NOT_RUN. */
bool conformance_run(Conformance *conformance, GError **error);

Result *conformance_result(const Conformance *conformance, const SuiteCase *entry, size_t subject);
size_t conformance_count(const Conformance *conformance, Grade grade);
const char *grade_name(Grade grade);

void conformance_clear(Conformance *conformance);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conformance, conformance_clear)
