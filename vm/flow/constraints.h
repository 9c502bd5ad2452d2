/* The static constraints on code (JVMS 4.9.1), which hold whatever the types are. Type checking tests them as it goes;
 * type inference tests them first, in dead code too. */
#pragma once

#include "vm/flow/engine.h"

/* Checks the operands of the instruction at the cursor, but for its branch targets. */
bool flow_check_constraints(Flow *flow);

/* Checks that the branches of the instruction at the cursor lead to instructions. */
bool flow_check_targets(Flow *flow);

/* Checks the exception table: its offsets, and for a verifier its catch types. */
bool flow_check_handlers(Flow *flow);
