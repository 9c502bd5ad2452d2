/* The part of the feedback that edges cannot give: a wrong result takes the same edges as a right one. */
#pragma once

#include "vm/interp/observer.h"

/* Marks that `what` came of a class of this version: a rule that it breaks, or an error, or neither. */
void behaviour_of_class(const char *what, uint16_t version);

/* Marks each instruction by its opcode, the classes of its operands, and its outcome. Takes the events of case code. */
void behaviour_of_event(const Thread *thread, const Event *event);
