#include "vm/interp/leaves/leaves.h"

Leaf *find_leaf(const Method *method) { return NULL; }
