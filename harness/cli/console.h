/* What the user sees. Results go to standard output; progress and problems go to standard error. Any thread may call
 * these, and text from a class file or a JVM is safe to pass. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void console_result(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* One line, after "jvmdiff: ". */
void console_problem(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The ending of a noun that follows this count. */
static inline const char *plural(guint64 count) { return count == 1 ? "" : "s"; }

bool console_is_terminal(void);
/* On a terminal, takes the place of the last such line, and gives way to any other. In a log it is a plain line. */
void console_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Returns valid UTF-8 for the caller to free, with control characters other than newline and tab spelt out. A negative
 * `length` means up to the NUL. */
char *printable(const char *text, gssize length);
