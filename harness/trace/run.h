/* Runs a case on our VM under -Xtrace, and hands on the records that docs/trace.md describes. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/process/workspace.h"

#include <jansson.h>

enum { DEFAULT_STEPS = 10000, MOST_STEPS = 1000000 };

typedef struct {
    uint64_t steps;
    char **included, **methods; /* either may be NULL */
    bool registers;             /* run again in the fast mode, for its code and counts */
} TraceSettings;

/* A case can write into its own trace, so no member of a record is sure to be there, or to be safe on a terminal. */
typedef void TraceSink(const json_t *record, void *user);

/* The last record is "end". Fails if no instruction was traced, or if the VM crashed or was stopped; the sink
 * has had all that there is by then. */
bool trace_run(Workspace *workspace, const Trial *trial, const TraceSettings *settings, TraceSink *sink, void *user,
               GError **error);

bool record_is(const json_t *record, const char *event);
