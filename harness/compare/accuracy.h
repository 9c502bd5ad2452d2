/* Which results a method of java.lang.Math may give. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether the divergence, as explain_difference gives it, is a call of a method whose documentation lets it be off by
 * some ulps on these arguments, and both results are that near to the exact one. */
bool within_math_accuracy(const json_t *divergence);
