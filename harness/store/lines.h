/* Text files that people write, as editors really save them. */
#pragma once

#include "oracle/failure.h"

enum { MOST_TEXT_MEGABYTES = 64 };

/* Splits text into lines of valid UTF-8, without a byte-order mark, carriage returns at their ends, or empty lines at
 * the end of the text. Free the result with g_strfreev. */
char **lines_of(const char *text, size_t length);

/* The same for a file or a pipe, whose lines may also end in carriage returns alone. Returns NULL on failure. */
char **lines_of_file(const char *path, GError **error);

/* Whether a line is blank, or starts with a #. */
bool line_says_nothing(const char *line);
