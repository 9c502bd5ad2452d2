/* Finds the cause of a refusal, in which no instruction runs, by taking instructions away. */
#pragma once

#include "harness/explain/probe_runner.h"

/* The name of the one of pop, dup, swap and their kin for which the subject refuses a valid case: with moves through
 * locals in its place, the subject gives `expected` too. NULL if there is none. */
const char *refused_shuffle(const Case *test_case, const ProbeRunner *runner, const char *expected);
