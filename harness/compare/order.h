/* What linking a class may give when its methods are verified in any order. */
#pragma once

#include "fuzz/model/case.h"

#include <glib.h>
#include <stdbool.h>

/* Whether one of the classes `among` (see defects.h) may give the first result in one order and the second in another.
 * A result is the simple name of an error, or "" for none. */
bool depends_on_method_order(const Case *classes, GHashTable *among, const char *first, const char *second);
