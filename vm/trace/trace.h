/* -Xtrace: the VM's account of a run, as lines of JSON. docs/trace.md describes them. */
#pragma once

#include <stdbool.h>

/* Opens the file that vm.options.trace names, and becomes the observer. It has to come before any Java code. Returns
 * false, with errno set, if the file cannot be written. */
bool trace_start(void);
