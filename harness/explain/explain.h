/* Finds the first instruction whose result differs between two JVMs, for a difference in values or exceptions. */
#pragma once

#include "harness/explain/probe_runner.h"

#include <jansson.h>

/* The result of a side whose observation ends at the instruction. */
#define NO_RESULT "does not complete"
/* Starts the result of an instruction that passed control on. */
#define GOES_ON_IN "goes on in "

/* Returns a new object, all of whose strings are safe on a terminal:
 *   status   "found"; "vanished" if the sides agree once probes are in; or "unknown"
 *   summary  one sentence, whatever the status
 * and where it is "found":
 *   cause    for signatures: the opcode's general name, with the member if it is the JDK's; or "handler search"
 *   opcode, instruction, class, method, descriptor, offset, line (-1 if there is none)
 *   inputs   an array of strings
 *   oracle, subject   each side's result
 *   section  of the specification, such as "6.5.irem" */
json_t *explain_difference(const Case *test_case, const ProbeRunner *runner);
