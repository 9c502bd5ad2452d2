/* A security manager's say in which classes a protection domain may name. */
#pragma once

#include "vm/classes/loader.h"

/* Asks ClassLoader.checkPackageAccess about a class that `loader` has found for code of `domain`, which may be null.
 * Returns the class, or NULL with an exception pending; passes on a NULL class. May collect. */
Class *check_package_access(Thread *thread, const Loader *loader, Object *domain, Class *klass);
