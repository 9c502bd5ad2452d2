/* Runs cases on one JVM, in the venue that each asks for, and starts a new runner whenever it has lost one. */
#pragma once

#include "oracle/run/runner.h"

/* Only the first three fields need be set. One thread at a time may use VENUE_SHARED, and any number the other venues.
 */
typedef struct {
    Workspace *workspace;
    const Jvm *jvm;
    const char *support; /* the folder that support_write filled */
    Runner *runner;
    char *failure; /* why the runner does not start, once that has been tried in vain */
    bool ran_out;  /* of stack or heap, in this runner, which may have left the class library broken */
} Executor;

/* A trial, and its request once some executor has needed that. */
typedef struct {
    Trial trial;
    GBytes *request;
} Order;

void order_clear(Order *order);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

/* Runs some of the orders from the first on, and returns how many outcomes it filled, which is at least one. It stops
 * at a case that its JVM does not survive. The orders have one venue and one timeout. */
size_t executor_run_some(Executor *executor, Order *orders, size_t count, Outcome *outcomes);
Outcome executor_run(Executor *executor, Order *order);

/* Ends the runner, so that the next case meets a new one. */
void executor_reset(Executor *executor);
