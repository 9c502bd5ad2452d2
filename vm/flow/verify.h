/* Verification (JVMS 4.9 and 4.10): by type checking from version 50 on, by type inference below, and by both at 50. */
#pragma once

#include "vm/flow/engine.h"

/* Verifies every method of `hierarchy->current`. On failure `error->exception` names the error to throw, or is NULL
 * when `hierarchy->load` failed and its reason stands. Keeps no state between calls, and `load` may re-enter it. */
bool verify_class(Hierarchy *hierarchy, ClassError *error);

/* The same for one method, by FLOW_CHECKING or FLOW_INFERRING alone. */
bool verify_one_method(Hierarchy *hierarchy, uint32_t index, FlowMode mode, ClassError *error);
