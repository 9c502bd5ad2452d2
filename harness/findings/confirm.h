/* Tries a suspect again, in fresh processes. */
#pragma once

#include "harness/findings/suspect.h"

/* From the best evidence to the worst. */
typedef enum {
    RECURS_ALWAYS,
    RECURS_SOMETIMES,
    RECURS_IN_A_RUNNER,  /* by itself in a new runner, but not from a class path */
    RECURS_AFTER_OTHERS, /* only in the runner that had run earlier cases */
    RECURS_NEVER,
    RECURRENCE_COUNT
} Recurrence;

const char *recurrence_name(Recurrence recurrence);

/* Replaces the suspect by the fresh run that shows a fault, where one does. If it was a false alarm, the suspect is
 * left with a verdict that is no fault. */
Recurrence confirm(Suspect *suspect);

/* The part of that which dismisses a suspect whose subject alone ran out, unless the case needs little, and one whose
 * result depends on the depth of the stack. */
void confirm_exhaustion(Suspect *suspect);
