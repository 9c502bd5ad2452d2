/* The differences that the specification allows. */
#pragma once

#include "harness/compare/verdict.h"

typedef struct Dispute Dispute;

typedef enum {
    GROUND_CHOICE,    /* the specification leaves it open, so either JVM may take either way */
    GROUND_DEPARTURE, /* HotSpot departs from the specification, and the subject keeps to it; never the other way round
                       */
} Ground;

typedef struct {
    const char *name, *section;
    Ground ground;
    /* HotSpot makes one choice every time, so our own VM and any subject under --strict have to make it too. */
    bool can_be_followed;
    bool (*covers)(const Dispute *dispute);
} PermittedRule;

/* The rule that allows one side the first result and the other the second, or NULL. */
const PermittedRule *permitted_rule(const Hearing *hearing, const char *expected, const char *actual);
const PermittedRule *permitted_rule_named(const char *name);
