/* The real code that --corpus names. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

/* Adds the classes with code that are in a class file, a jar or an engine's .case file, or in those anywhere under a
 * folder. `path` may be NULL. */
bool donors_load(const char *path, Case *donors, GError **error);
