/* Linking (JVMS 5.4) and initialisation (JVMS 5.5). Both may collect, and return false with an exception pending. */
#pragma once

#include "vm/classes/class.h"

bool link_class(Thread *thread, Class *klass);

/* Also returns true while this very thread is still initialising the class. */
bool initialize_class(Thread *thread, Class *klass);
