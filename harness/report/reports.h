/* summary.json, junit.xml and report.html, which follow from an output folder's runs and findings alone. */
#pragma once

#include "harness/store/json.h"

/* Returns the summary of a folder, with each finding's record under "records". `known` is as known_read gives it. */
json_t *summary_gather(const char *out, const json_t *known);

/* Writes all three anew. Unless `summary` is NULL, it gets what summary_gather gave, for the caller to free. */
bool reports_write(const char *out, const json_t *known, json_t **summary, GError **error);
/* The last line of a command that has written them. */
void reports_announce(const char *out, size_t new_count, size_t known_count);
