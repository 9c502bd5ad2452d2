/* How types relate. The two verifiers differ in their answers and in the classes that they load to give them, and both
 * show: a class that is missing fails the link. After a failed load the answer is no, and `load_failed` is set. */
#pragma once

#include "vm/flow/types.h"

/* Assignability for type checking (JVMS 4.10.1.2). */
bool vtype_checks_as(TypeTable *types, VType from, VType to);

/* Assignability for type inference, where more arrays pass for interfaces. */
bool vtype_infers_as(TypeTable *types, VType from, VType to);

/* The type of a slot that holds `a` on one path and `b` on another (JVMS 4.10.2.2). Loads `b` first. */
VType vtype_merge(TypeTable *types, VType a, VType b);

/* The proper superclass of the class in hand that has this name, or NULL. Loads nothing. */
const void *find_superclass(TypeTable *types, const char *name);

/* The direct superclass, or NULL. The step counts towards the rule too_complex. */
const void *walk_to_superclass(TypeTable *types, const void *klass);
