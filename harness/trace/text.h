/* A trace's records as lines for a reader. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A zeroed TraceText is ready. */
typedef struct {
    json_t *threads; /* by name, the id of the first thread that had it */
    gboolean has_summary;
} TraceText;

/* The lines for a record, safe on a terminal, for the caller to free. Some records have none. */
char *trace_text(TraceText *text, const json_t *record);

void trace_text_clear(TraceText *text);
