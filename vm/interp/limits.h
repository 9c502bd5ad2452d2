/* Plain mode's check of max_stack and max_locals while a method runs. */
#pragma once

#include "vm/interp/code.h"

/* Notes a new deepest stack or highest local. Ends the process if that is past the declared or the computed limit, or
 * if the stack is not as deep as it was computed to be. `pc` is a check_limits step that has been counted. */
void record_limits(const Frame *frame, const Insn *pc);
