/* The findings that no longer fail a run: a text file with an ID and a note on each line, and comments after #. */
#pragma once

#include "harness/store/json.h"

#include <popt.h>

/* In each of these, `given` is the text of --known, or NULL for the output folder's own list, which need not exist. */

struct poptOption known_option(char **path);

/* Returns an object from IDs to notes, or NULL on failure. */
json_t *known_read(const char *out, const char *given, GError **error);

/* Sets the notes, which are printable, and takes the findings whose note is null off the list. Other lines stay as they
 * are. */
bool known_update(const char *out, const char *given, json_t *notes, GError **error);
