/* A method's register code, made when it is first called. Nothing here collects. */
#pragma once

#include "vm/interp/code.h"

/* The method's class must be linked. */
Routine *routine_of(Method *method);

/* Has the method translated anew for its next call. Frames that are running it go on as they are. */
void retire_routine(Method *method);

/* The instruction for a handler's offset, or for the offset that a `jsr` returns to. */
const Insn *landing_at(const Routine *routine, uint32_t offset);
