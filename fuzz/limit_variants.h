/* Boundary probes: variants of a valid case that differ from it in one limit of one method. */
#pragma once

#include "fuzz/model/case.h"

#include <stdbool.h>

typedef enum { LIMIT_STACK, LIMIT_LOCALS } WhichLimit;

typedef struct {
    const char *name;
    WhichLimit limit;
    enum { BASE_NEEDED, BASE_ZERO, BASE_ARGUMENTS } base;
    int32_t offset;
    int percent; /* how readily a campaign takes it */
} LimitChange;

enum { LIMIT_CHANGE_COUNT = 11 };
extern const LimitChange limit_changes[LIMIT_CHANGE_COUNT];

/* The new limit, which may lie outside 0 to 65535. */
int32_t limit_changed(const LimitChange *change, int32_t needed, int32_t argument_slots);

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
