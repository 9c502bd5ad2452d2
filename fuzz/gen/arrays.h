/* Arrays and their indexes. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A dependable one; see push_value. */
void push_new_array(Body *body, const Type *type);
