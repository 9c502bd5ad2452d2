/* A handler around code that is likely to throw. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A handler empties the stack, so nothing may be held on it. */
bool may_guard(const Body *body);
/* Starts a range, in which risks are taken more often. */
Label open_guard(Body *body);
/* Ends the range that began at `start`. The handler catches any RuntimeException, observes it, and goes on after it. */
void close_guard(Body *body, Label start);
