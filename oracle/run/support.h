/* The compiled classes of oracle/java, which are built into the executable. */
#pragma once

#include "oracle/failure.h"

/* Writes what drivers need under `folder`, for use as a class path; `with_runner` adds the runner. */
bool support_write(const char *folder, bool with_runner, GError **error);
