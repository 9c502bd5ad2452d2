/* The loading constraints that preparing a class imposes (JVMS 5.4.2): a method, and the one that the class runs in its
 * place, must mean the same classes by their descriptor. */
#pragma once

#include "vm/classes/class.h"

/* The supertypes must be linked. Returns false with LinkageError pending. */
bool constrain_overriders(Thread *thread, const Class *klass);
