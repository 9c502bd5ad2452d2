/* Where paths meet in type inference (JVMS 4.10.2.2). */
#pragma once

#include "vm/flow/inference.h"

/* Merges the current types into the block that starts at `target`, and has it walked again if they change it. Of the
 * locals it looks at `locals` alone. This is a HandlerVisitor, for the engine of an Inference. */
bool inference_merge(Flow *flow, uint32_t target, SlotRange locals);
