/* Fills in the source text of a table's row. */
#pragma once

#include "oracle/failure.h"

typedef struct {
    GHashTable *row, *defaults; /* from names to text; the row's come first */
    GHashTable *used;           /* gets the names that were looked up */
} Bindings;

/* Replaces $name and ${name}, also within what they stand for, and $$ by $. Returns NULL on failure. */
char *template_fill(const char *text, const Bindings *bindings, GError **error);

/* Whether the text has a pair, << KEEPS ~ BREAKS >>. */
bool template_has_pair(const char *text);
/* Replaces every pair by one of its sides. The caller frees the result. */
char *template_choose(const char *text, bool breaks);
