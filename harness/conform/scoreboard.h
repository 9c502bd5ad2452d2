/* A conformance run's results by section, with the subjects side by side. */
#pragma once

#include "harness/conform/grade.h"

/* Returns a Markdown table, aligned for a terminal, for the caller to free. */
char *scoreboard(const Conformance *conformance);
