/* The compiled classes of oracle/java, which are built into the executable. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

#define PROBE_CLASS "jvmdiff/Probe"

/* Under a class path, what HotSpot needs on its boot class path to compile on request. */
#define WHITE_BOX_FOLDER "whitebox"

/* Each includes those before it. */
typedef enum { SUPPORT_DRIVER, SUPPORT_COMPILING, SUPPORT_RUNNER } Support;

/* Writes the classes under `folder`, for use as a class path. */
bool support_write(const char *folder, Support support, GError **error);

/* Adds them to a case instead. */
void support_add(Case *out, Support support);

/* Adds the class that probes call. */
void support_add_probe(Case *probed);
