/* Drives the reducer with JVMs as its test. */
#pragma once

#include "harness/findings/confirm.h"
#include "harness/findings/diagnosis.h"

typedef struct {
    double seconds; /* after which the best case so far is taken */
    unsigned jobs;
    bool shows_progress;
} MinimizeOptions;

/* A confirmed fault, in its smallest known form. */
typedef struct {
    Case fuelled;    /* may stand for the original; see diagnose_with_fuel */
    Case *classes;   /* NULL where that is the original */
    Suspect suspect; /* the run that confirmed it */
    Diagnosis diagnosis;
    Recurrence recurrence;
    size_t candidates;
    double seconds;
    bool finished; /* nothing was left to try */
} Reduction;

/* `reduction` holds the original, with its diagnosis and recurrence. Replaces these by a smaller case's that has the
 * same key and is confirmed in turn, where there is one. Ctrl-C ends the search early. */
void minimize(Reduction *reduction, const MinimizeOptions *options);

void reduction_clear(Reduction *reduction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reduction, reduction_clear)
