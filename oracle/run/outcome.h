/* What one JVM made of one case. */
#pragma once

#include "oracle/process/process.h"

typedef enum {
    ENDING_NOT_RUN,   /* the JVM did not start, or the case could not be written; `log` says why */
    ENDING_NO_DRIVER, /* none can be written for the case */
    ENDING_FINISHED,  /* the driver took its last step */
    ENDING_EXITED,    /* the process ended with `status`, as a program does */
    ENDING_SIGNALLED,
    ENDING_TIMED_OUT,
    ENDING_OVER_LIMIT,
    ENDING_GARBLED, /* the runner's reply made no sense */
    ENDING_INTERRUPTED,
} Ending;

/* Starts the line of a log in which a driver tells why a class was refused. */
#define REFUSAL_PREFIX "refused: "
/* Starts the last line of the observation of a process that exited. */
#define EXIT_PREFIX "exit status "
/* Follows a program's output that does not end its last line. */
#define NO_NEWLINE "\n(no newline at the end)\n"

typedef struct {
    Ending ending;
    int status;        /* the exit status or the signal */
    const char *limit; /* the one that was passed */
    /* The observation, in lines: a driver's results, or a program's standard output and then how it exited. A runner
     * that dies takes the lines of that case with it. */
    GString *text;
    char *log; /* what else a process printed before it ended, as UTF-8; or NULL */
    double seconds;
    /* From a runner that compiles: the methods that it had compiled, and those that still were after their calls. */
    unsigned methods_compiled, methods_still_compiled;
} Outcome;

Outcome outcome_empty(Ending ending, const char *log);
Outcome outcome_not_run(const GError *error);
/* What an ended process wrote on standard error and, if it failed, wherever else a JVM reports a crash. */
char *process_log(const Process *process);
/* Of a process that process_wait has seen the end of. Takes over `text`. */
Outcome outcome_of_process(const Process *process, ProcessEvent event, GString *text);

/* "stack" or "heap" if the first `length` bytes of `text` tell that it ran out, and otherwise NULL. */
const char *what_ran_out(const char *text, size_t length);

/* Whether the JVM got as far as printing something of the case's, or to a normal end. */
bool outcome_shows_life(const Outcome *outcome);

/* Where line `index` starts in the observation, or its length if it ends before that. */
size_t outcome_line_start(const Outcome *outcome, size_t index);
/* Line `index` of the observation, without its newline, for the caller to free. It is empty if there is none. */
char *outcome_line(const Outcome *outcome, size_t index);

const char *ending_name(Ending ending);
/* How the run ended, and the first line of its log, for an error message. The caller frees it. */
char *outcome_summary(const Outcome *outcome);

Outcome outcome_copy(const Outcome *outcome);
/* Takes a zeroed Outcome too, and leaves one. */
void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)
