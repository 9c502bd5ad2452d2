/* A child process in a process group of its own, under resource limits, with its output collected. */
#pragma once

#include "oracle/process/workspace.h"

#include <poll.h>

typedef struct {
    const Workspace *workspace;
    char *folder;
    pid_t pid; /* 0 once it is stopped */
    int exit_fd, stream_fds[2];
    GString *output;     /* standard output */
    GString *errors;     /* standard error; of a long one, the start and the end */
    bool discard_output; /* standard output is noise, which is treated as standard error is, and cannot flood */
    int wait_status;     /* after PROCESS_ENDED */
    const char *limit;   /* after PROCESS_OVER_LIMIT: "output", "memory" or "threads" */
    double next_inspection;
} Process;

typedef enum {
    PROCESS_READY, /* one of the caller's descriptors is */
    PROCESS_ENDED,
    PROCESS_TIMED_OUT,
    PROCESS_OVER_LIMIT,
    PROCESS_INTERRUPTED,
} ProcessEvent;

typedef struct {
    double deadline; /* by clock_seconds */
    bool interruptible;
    struct pollfd *watched; /* at most two; their `revents` are set */
    size_t watched_count;
    bool survives_deadline; /* the process goes on after PROCESS_TIMED_OUT */
} Wait;

/* Starts `command` in `folder`, in a sandbox that lets it write under `writable` alone. That is NULL for a command that
 * runs no case, and so needs no sandbox. */
bool process_start(Process *process, const Workspace *workspace, char **command, const char *folder,
                   const char *writable, GError **error);

/* Collects output until something happens. After any event but PROCESS_READY, the whole group is dead. */
ProcessEvent process_wait(Process *process, const Wait *wait);

/* Collects the output that is there already. */
void process_drain(Process *process);

/* Kills the group if it still runs, and frees the output. Takes a zeroed Process too, and leaves one. */
void process_clear(Process *process);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Process, process_clear)
