/* Boundary probes: variants of a valid case that differ from it in one limit of one method. */
#pragma once

#include "fuzz/model/case.h"

#include <stdbool.h>

typedef struct {
    const char *name; /* such as "max_stack-one-less"; lives for ever */
    const char *class_name, *method_name, *descriptor;
    uint16_t value; /* the limit that the variant declares */
    const Case *variant;
} LimitProbe;

/* The probe lasts only for the call. Returns whether to go on. */
typedef bool LimitProbeVisitor(const LimitProbe *probe, void *context);

/* Visits, for each method with code, each limit set to: exact, one less, one more, 0, below the arguments, and 65535.
 * Values that repeat, or that the method declares already, are left out, as are classes that do not parse. */
void limit_probes_visit(const Case *test_case, LimitProbeVisitor *visit, void *context);
