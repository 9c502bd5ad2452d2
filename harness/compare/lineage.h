/* The supertypes of a case's classes. */
#pragma once

#include "fuzz/class_path.h"

#include <glib.h>

/* The case's classes above the JDK's. The case is borrowed. */
ClassPath class_path_of_case(const Case *classes);

/* The ClassFile of the class, then those of its superclasses upwards, then those of all their interfaces. It is empty
 * if the class does not load. */
GPtrArray *lineage_of(ClassPath *path, const char *name);

/* Whether the class is `ancestor` or a subtype of it. */
bool descends_from(ClassPath *path, const char *name, const char *ancestor);
