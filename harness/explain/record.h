/* What one side reported of a probed case, line by line. Probe.java describes the lines. */
#pragma once

#include "harness/explain/probe_runner.h"
#include "harness/explain/probes.h"

#include <glib.h>

typedef enum {
    EVENT_OTHER, /* a line of the driver's, or of the case's own output */
    EVENT_BEFORE = '<',
    EVENT_AFTER = '>',
    EVENT_CAUGHT = '!',
    EVENT_CUT = '$', /* the probes have reached their limit */
} EventKind;

typedef struct {
    EventKind kind;
    uint32_t site;      /* its index, for a line of a probe */
    const char *line;   /* all of it */
    const char *values; /* each after a bar */
} Event;

/* A zeroed Record is empty. */
typedef struct {
    char *text;
    VEC(Event) events;
    size_t first_probe; /* a program's output may come before this, out of its order */
    bool cut;
} Record;

/* Runs the case on one side. */
Record record_run(const ProbeRunner *runner, const ProbedCase *probed, Side side);
void record_clear(Record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

typedef struct {
    char type;     /* I, J, F, D, N for null, S for a string, or L for any other object */
    uint64_t bits; /* of a number */
    const char *text;
    size_t length;
} ProbedValue;

/* Reads the next of an event's values and steps past it. Returns false if there is no more. */
bool next_value(const char **values, ProbedValue *value);

static inline bool value_is_number(const ProbedValue *value) { return strchr("IJFD", value->type) != NULL; }
