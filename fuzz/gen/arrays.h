/* Arrays and their indexes. */
#pragma once

#include "fuzz/gen/constructs.h"

/* Pushes a new array that is dependable; see push_value. */
void push_new_array(Body *body, const Type *type);
