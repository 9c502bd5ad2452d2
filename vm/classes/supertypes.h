/* Finds and checks the supertypes of a class that is being derived (JVMS 5.3.5, steps 3 and 4). Everything here may
 * collect, and returns false with an exception pending. */
#pragma once

#include "vm/classes/define.h"

/* Loads the direct superinterfaces and then, unless `super` is NULL, the superclass. That is HotSpot's order. */
bool load_supertypes(Thread *thread, const Definition *definition, const ClassFile *file, Class **interfaces,
                     Class **super);

/* Checks what the class may extend, implement and override, and lists all its interfaces. */
bool adopt_supertypes(Thread *thread, Class *klass);
