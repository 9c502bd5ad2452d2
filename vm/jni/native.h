/* Binds and calls native methods. */
#pragma once

#include "vm/classes/class.h"

/* Runs a native method, whose frame is the thread's innermost and holds `arguments`. Binds it first if need be. Frees
 * the local handles that it made, and honours Thread.suspend and Thread.stop. Returns its result, widened to a slot, or
 * leaves an exception pending. May collect. */
Slot call_native(Thread *thread, Method *method, Slot *arguments);
