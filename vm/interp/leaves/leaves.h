/* Methods of the class library that are small or hot enough to be worth doing in C. */
#pragma once

#include "vm/interp/code.h"

/* Returns NULL if the method has none. Plain mode has those of native methods, and little else. */
Leaf *find_leaf(const Method *method, bool plain);
