/* Places a fault that depends on the code's exact shape, by cutting the code at one place at a time. */
#pragma once

#include "harness/explain/probe_runner.h"
#include "vm/classfile/opcodes.h"

#include <stdbool.h>

/* A seam is a place between two instructions where a call that does nothing makes the sides agree. Counts the opcodes
 * on either side of each, and returns whether there is one. It runs the case once for each of its instructions. */
bool count_seam_opcodes(const Case *test_case, const ProbeRunner *runner, size_t counts[OPCODE_COUNT]);
