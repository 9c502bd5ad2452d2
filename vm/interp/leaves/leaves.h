/* Methods of the class library that are small or hot enough to be worth doing in C. Plain mode uses none of them. */
#pragma once

#include "vm/interp/code.h"

/* Returns NULL if the method has none. */
Leaf *find_leaf(const Method *method);
