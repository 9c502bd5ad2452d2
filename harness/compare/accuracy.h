/* How far apart two correct results of a method of java.lang.Math can be. */
#pragma once

#include <stdbool.h>

/* Whether `cause` is a call of a method whose documentation lets it be off by some ulps, and the two results are finite
 * and within twice that of each other. All three are written as explain_difference writes them. */
bool within_math_accuracy(const char *cause, const char *one, const char *other);
