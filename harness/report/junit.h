/* Results as JUnit XML, which CI systems show. Any text is safe to pass. */
#pragma once

#include "oracle/failure.h"

typedef enum { JUNIT_PASSED, JUNIT_FAILED, JUNIT_ERROR, JUNIT_SKIPPED, JUNIT_RESULT_COUNT } JunitResult;

typedef struct {
    const char *class_name, *name;
    JunitResult result;
    const char *message, *details; /* of a case that did not pass; either may be NULL */
    double seconds;
} JunitCase;

/* Writes one suite, atomically. */
bool junit_write(const char *path, const char *suite, const JunitCase *cases, size_t count, GError **error);
