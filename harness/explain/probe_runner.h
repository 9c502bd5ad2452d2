/* How a case with probes in it is run. Probes are bytecode that prints lines to System.out, so any JVM can run them. */
#pragma once

#include "fuzz/model/case.h"

typedef enum { SIDE_ORACLE, SIDE_SUBJECT } Side;

typedef struct {
    void *user;
    /* Runs the case on one side as it would be run for a comparison. Returns all that it printed to System.out, with the
     * rest of the side's observation as further lines, for the caller to g_free; or NULL if it did not run to its end.
     * The class named PROBE_CLASS only serves the others: it is to be loadable, but neither driven nor observed. */
    char *(*run)(void *user, const Case *probed, Side side);
} ProbeRunner;

#define PROBE_CLASS "jvmdiff$Probe"
