/* How a case with probes in it is run. Probes are bytecode that reports through the driver, so any JVM can run them. */
#pragma once

#include "fuzz/model/case.h"

typedef enum { SIDE_ORACLE, SIDE_SUBJECT, SIDE_COUNT } Side;

typedef struct {
    void *user;
    /* Runs the case on one side as it would be run for a comparison, but always under a driver: in VENUE_SHARED or
     * VENUE_FRESH_DRIVEN. Probes slow it some fifty times. Returns the outcome's text for the caller to g_free, however
     * the run ended; or NULL if there is none. */
    char *(*run)(void *user, const Case *probed, Side side);
} ProbeRunner;
