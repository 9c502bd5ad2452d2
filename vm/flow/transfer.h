/* What each instruction does to the types of the locals and the operand stack. */
#pragma once

#include "vm/flow/engine.h"

/* Turns the types before the instruction at the cursor into those after it. It must have passed flow_check_depth, but
 * its operands may be of any type. */
void flow_apply(Flow *flow);

/* The type of an ITEM_Uninitialized or ITEM_UninitializedThis once its <init> has run. */
VType flow_initialized_type(Flow *flow, VType uninitialized);
