/* Structured locking (JVMS 2.11.10). */
#pragma once

#include "vm/classfile/classfile.h"

/* Whether a path through the method returns or throws with a monitor that it entered still held, or, in a synchronized
 * method, with the method's own monitor released. */
bool may_end_unbalanced(const MethodInfo *method);
/* The same, or with a monitor released that it did not enter. */
bool may_lock_unevenly(const MethodInfo *method);
