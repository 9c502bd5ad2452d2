/* The bootstrap class loader (JVMS 5.3.1). It reads --patch-module, the runtime image, and -Xbootclasspath/a. */
#pragma once

#include "vm/classes/class.h"

/* Returns false if vm.options.java_home has no runtime image. */
bool open_boot_classes(void);

/* Defines a class that is not loaded yet. Returns NULL, with nothing thrown, if there is none. May collect. */
Class *load_boot_class(Thread *thread, const char *name);
