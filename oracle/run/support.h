/* The compiled classes of oracle/java, which are built into the executable. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

#define PROBE_CLASS "jvmdiff/Probe"

/* Writes what drivers need under `folder`, for use as a class path; `with_runner` adds the runner. */
bool support_write(const char *folder, bool with_runner, GError **error);

/* Adds the class that probes call. */
void support_add_probe(Case *probed);
