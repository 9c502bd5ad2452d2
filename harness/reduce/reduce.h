/* Shrinks a case for as long as it shows the same bug. The reducer knows bytecode, and nothing of JVMs or verdicts. */
#pragma once

#include "harness/explain/probe_runner.h"

#include <stdbool.h>

typedef struct {
    void *user;
    /* Returns the index of the first candidate that shows the same bug, or `count` if none does. They come best first,
     * so the rest need not be run once one is found. One that was refused is not offered again. */
    size_t (*first_with_bug)(void *user, const Case *candidates, size_t count);
    size_t batch_size; /* the most candidates in one call: at least the number that can be tested at once */
    /* Asked between batches; true ends the reduction with the best case so far. May be NULL. */
    bool (*should_stop)(void *user);
    /* Told of each new best case, and of the pass that found it. May be NULL. */
    void (*improved)(void *user, const Case *best, const char *pass);
    /* Lets a computation be replaced by the value that the oracle gave it. `run` may be NULL. */
    ProbeRunner prober;
    /* The bug is that the case does not end, so a candidate may loop where the original did not. */
    bool hangs;
    /* A class whose name and main method must stay, as a program's entry does. May be NULL. */
    const char *entry_class;
    /* The members are not classes. They are only dropped, and all of them may be. */
    bool whole_files;
} ReduceOptions;

typedef struct {
    Case best;         /* the caller's to free */
    size_t candidates; /* how many were offered */
    bool finished;     /* no pass can shrink it further; false if it was stopped */
} ReduceResult;

/* `original` is taken to show the bug. Callbacks are made on the calling thread. Candidates name no member of the JDK
 * that the original does not, apart from Object's constructor and, in a program, System.out.println. */
ReduceResult reduce_case(const Case *original, const ReduceOptions *options);
