/* The handlers for whatever is too rare or too big for a step: they may call into the VM, throw and collect. Each one
 * takes the instruction as not begun, unless it says otherwise. */
#pragma once

#include "vm/interp/code.h"

#define SINGLE(name)
#define SLOW(name) Handler slow_##name;
#define STEP(name, family, variant, form)
#include "vm/interp/steps.def"

Handler slow_poll, slow_retarget, slow_leaf_declined;
Handler slow_null_pointer, slow_zero_divisor, slow_stack_overflow;
Handler slow_new_instance, slow_new_vector;
Handler slow_lock_method, slow_unlock_method, slow_lock, slow_unlock;

/* These find an index, or the object in question, in the accumulator. */
Handler slow_bad_index, slow_check_store, slow_checkcast, slow_instanceof;

/* These come after the instruction's effect. The first finds the address that was written in the accumulator. */
Handler slow_remember, slow_record_limits;
