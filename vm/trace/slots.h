/* The typed contents of a frame in plain mode. Each function adds members to the record in hand. */
#pragma once

#include "vm/interp/stack.h"

/* The locals and operands before the current instruction, and how many slots they take. */
void record_slots(Activation at);

/* What the current return instruction gives its caller, if anything. */
void record_result(Activation at);

/* The object, perhaps null, that the current instruction calls a method of. */
Object *receiver_of(Activation at, const Method *resolved);
