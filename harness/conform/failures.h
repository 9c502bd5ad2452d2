/* The failures that are known of each subject, from a file that a project commits. */
#pragma once

#include "harness/conform/suite.h"

/* Returns a map for failures_note, or NULL on failure, such as a name that is no case of the suite. `paths` may be
 * NULL.
 */
GHashTable *failures_read(char **paths, const Suite *suite, GError **error);

/* What the file says of the case's failure on this subject, which may be "", or NULL if it is not listed. */
const char *failures_note(GHashTable *known, const char *subject, const char *name);

/* These write such a file. */
void failures_append_subject(GString *out, const char *subject);
void failures_append_case(GString *out, const char *name, const char *note);
