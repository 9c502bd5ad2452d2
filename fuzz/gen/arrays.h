/* Arrays and their indexes. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A dependable one; see push_value. */
void push_new_array(Body *body, const Type *type);
/* An index into a dependable array, which is out of its bounds only where a risk is taken. */
void push_index(Body *body);
