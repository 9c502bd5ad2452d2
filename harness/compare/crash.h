/* Reads what a dying JVM leaves behind: a sanitizer's report, HotSpot's hs_err file, or a last message. */
#pragma once

#include "oracle/run/outcome.h"

bool shows_crash(const Outcome *outcome);
bool shows_hotspot_crash(const Outcome *outcome);
/* By SIGKILL, which comes from outside. */
bool was_killed(const Outcome *outcome);

/* These return text for the caller to free, with no address, number or name of a case's in it. */

/* Where it crashed: the top frames, or else the gist of the message. NULL if the log does not say. */
char *crash_place(const char *log);
/* How it crashed, such as "heap-buffer-overflow" or "signal SEGV". */
char *crash_manner(const Outcome *outcome);
/* The plain words of a message's first line. */
char *message_gist(const char *message);
