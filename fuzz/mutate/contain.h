/* The gate that a mutated case passes before any JVM runs it. */
#pragma once

#include "fuzz/model/case.h"

#include <stdbool.h>

/* Makes the case end soon (fuel.h), which changes nothing in one that has passed before. Returns false if it must not
 * be run: it goes beyond the listed members of the JDK (reach.h), or has code that cannot be followed and may yet
 * verify. Any number of threads may call this. */
bool case_contain(Case *test_case);
