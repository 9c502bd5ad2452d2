/* The first half of a collection. */
#pragma once

#include "vm/heap/collector.h"

/* Sets the mark of every word of every live object, clears the weak references to the others, and hands the references
 * that the class library must enqueue to vm.heap.pending_references. */
void mark_live_objects(const Collection *collection);
