/* What JNI's calls share with Unsafe. */
#pragma once

#include "vm/classes/class.h"

/* An instance that no constructor has run on. Unlike `new`, it refuses a class with reflection's checked exceptions.
 * Returns NULL with an exception pending. May collect. */
Object *allocate_instance(Thread *thread, Class *klass);
