/* Writes the bytecode that takes a plan's steps: subclasses of jvmdiff.Driver. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/failure.h"

/* Adds the drivers of a trial to `out`, which must be empty. The first is where to start, and is called Main unless the
 * case has a class of that name. A `standalone` one has a main method, and prints each step's label and result. */
bool driver_write(const Trial *trial, bool standalone, Case *out, GError **error);

/* Adds a class, named likewise, whose main method starts the trial's program. */
bool driver_write_launcher(const Trial *trial, Case *out, GError **error);

const char *driver_entry_name(const Trial *trial);

/* A class's name as Class.forName and the command line take it. The caller frees it. */
char *binary_name(const char *internal_name);
