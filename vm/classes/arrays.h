/* The classes that have no class file: arrays (JVMS 5.3.3) and primitive types. */
#pragma once

#include "vm/classes/class.h"

/* Makes the primitive types, their arrays and the class of backtraces. Needs java.lang.Class. */
bool create_primitive_classes(Thread *thread);

/* By descriptor letter, with V for void. Returns NULL for any other letter. */
Class *primitive_class(char letter);

/* Returns NULL with an exception pending. May collect. */
Class *array_class_of(Thread *thread, Class *component);

int class_dimensions(const Class *klass);
