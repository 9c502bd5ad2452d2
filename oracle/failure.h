/* Failures that end up as one line for the user. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets `error` and returns false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The same, with ": " and the text for errno added. */
bool fail_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
