/* Turns bytecode into register code. */
#pragma once

#include "vm/interp/code.h"

/* In `plain` code each bytecode instruction stands alone, with all its operands in their slots, and checks the method's
 * limits. The result lives in `arena`. Loads no class, and never collects. */
Routine *translate(Arena *arena, Method *method, bool plain);
