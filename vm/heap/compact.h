/* The second half of a collection. */
#pragma once

#include "vm/heap/collector.h"

/* Slides the marked objects to the collection's destination, in order, updates every reference to them and clears the
 * marks. Dead classes must be gone. Returns the end of the last survivor. */
char *compact_live_objects(const Collection *collection);
