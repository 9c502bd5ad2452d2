/* The class files that containment has lately passed or made. A mutant shares most of its classes with its parent,
 * and a fuzz target gets what the mutator has just contained. Any number of threads may call these. */
#pragma once

#include "vm/base/memory.h"

#include <stdbool.h>

void remember_harmless(Bytes file, bool uses_fuel);

/* Returns false, and leaves `uses_fuel` alone, if the file is not among them. */
bool recall_harmless(Bytes file, bool *uses_fuel);
