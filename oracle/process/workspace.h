/* The scratch folder of one run, and the guardian that clears up after it. The guardian is a process of its own that
 * waits for the harness to go, however it goes, and then kills every child's process group and removes the folder. */
#pragma once

#include "oracle/failure.h"

#include <stdatomic.h>
#include <sys/types.h>

typedef struct {
    char *root;
    char **environment; /* of every child */
    bool sandbox;
    pid_t guardian;
    int guardian_socket;
    atomic_uint folder_count;
} Workspace;

/* Forks, and so has to come before any thread. Returns NULL on failure. */
Workspace *workspace_open(bool sandbox, GError **error);
/* Returns once the children and the folder are gone. */
void workspace_close(Workspace *workspace);

/* Makes an empty folder in the workspace, and returns its path for the caller to free, or NULL on failure. */
char *workspace_new_folder(Workspace *workspace, GError **error);

/* Tell the guardian of a process group's start and end. Safe between fork and exec. */
void workspace_guard(const Workspace *workspace, pid_t group);
void workspace_release(const Workspace *workspace, pid_t group);
