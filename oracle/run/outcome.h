/* What one JVM made of one case. */
#pragma once

#include "oracle/process/process.h"

typedef enum {
    ENDING_NOT_RUN,  /* the JVM did not start, or the case could not be written; `log` says why */
    ENDING_FINISHED, /* the driver took its last step */
    ENDING_EXITED,   /* the process ended with `status`, as a program does */
    ENDING_SIGNALLED,
    ENDING_TIMED_OUT,
    ENDING_OVER_LIMIT,
    ENDING_GARBLED, /* the runner's reply made no sense */
    ENDING_INTERRUPTED,
} Ending;

typedef struct {
    Ending ending;
    int status;        /* the exit status or the signal */
    const char *limit; /* the one that was passed */
    /* The observation, in lines: a driver's results, or a program's standard output and then how it exited. A runner
     * that dies takes the lines of that case with it. */
    GString *text;
    char *log; /* what else a process printed before it ended, as UTF-8; or NULL */
    double seconds;
} Outcome;

Outcome outcome_not_run(const GError *error);
/* Of a process that process_wait has seen the end of. Takes over `text`. */
Outcome outcome_of_process(const Process *process, ProcessEvent event, GString *text);

/* Whether the stack or the heap ran out within the first `length` bytes of the observation. */
bool outcome_ran_out(const Outcome *outcome, size_t length);

const char *ending_name(Ending ending);
/* How the run ended, and the first line of its log, for an error message. The caller frees it. */
char *outcome_summary(const Outcome *outcome);

/* Takes a zeroed Outcome too, and leaves one. */
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)
