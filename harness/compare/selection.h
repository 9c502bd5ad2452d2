/* The calls at which HotSpot is known not to select the method that the specification does (JVMS 5.4.6). */
#pragma once

#include "harness/compare/scope.h"

typedef enum {
    CALL_CLASHING_DEFAULTS, /* by invokeinterface */
    CALL_PAST_A_NAMESAKE,   /* of an interface's method, where a class of the receiver has a private or static one */
    CALL_PAST_TWO_STATICS, /* by invokeinterface, where such a class and its direct superclass both have a static one */
    CALL_ACROSS_PACKAGES,  /* where a package-private method is below or above one of another package */
} CallShape;

/* Whether the scope has a call of that shape, for which the specification gives `result`. `error` is the simple name of
 * the error in that, or "". */
bool selects_by_the_specification(const Scope *scope, CallShape shape, const char *result, const char *error);

/* Whether the scope has an invokespecial in a class below a private namesake of an interface's method. */
bool calls_super_past_a_private(const Scope *scope);
