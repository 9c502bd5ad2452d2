/* jsr and ret in type inference (JVMS 4.10.2.5). A subroutine is analysed once for all its callers. When it returns,
 * the locals that it did not use get back the types that they had at the call. */
#pragma once

#include "vm/flow/inference.h"

/* Tells each subroutine's entry of the jsr at the cursor. Calls must come in the order of their offsets. */
void subroutines_note_call(Inference *inference);

/* No uninitialised object enters or leaves a subroutine: makes them unusable before a jsr or ret. */
void subroutines_drop_uninitialized(Flow *flow);

/* Checks that the jsr at the cursor does not recurse. */
bool subroutines_check_call(Flow *flow);

/* Follow the jsr or ret that the engine has just applied. */
bool subroutines_call(Inference *inference);
bool subroutines_return(Inference *inference);

/* Merges the running subroutines, and their use of the locals in `locals`. Returns whether `known` changed. */
bool subroutines_merge(Inference *inference, SavedFrame *known, SlotRange locals);

/* Gives the locals that `subroutine` has not used the types that they have at its `call`. */
void subroutines_restore_unused(Flow *flow, const Subroutine *subroutine, const Block *call);
