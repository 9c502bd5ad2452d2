#include "oracle/process/workspace.h"

#include "oracle/files.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REMOVAL_ATTEMPTS = 20, REMOVAL_PAUSE_MICROSECONDS = 20000 };

/* A message is a process group to guard, or its negative to release it. */
static _Noreturn void be_guardian(int socket, const char *root) {
    /* In a session of its own, it survives whatever is sent to the harness's group. */
    setsid();
    dup2(socket, STDIN_FILENO);
    close_range(STDOUT_FILENO, ~0U, 0);
    VEC(pid_t) groups = {0};
    for (pid_t message; recv(STDIN_FILENO, &message, sizeof message, 0) == sizeof message;) {
        if (message > 0) VEC_PUSH(groups, message);
        for (size_t i = 0; i < groups.count; i++) {
            if (groups.items[i] == -message) groups.items[i] = VEC_POP(groups);
        }
    }
    VEC_FOREACH (group, groups) kill(-*group, SIGKILL);
    /* A child may still write a file while it dies. */
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && access(root, F_OK) == 0; attempt++) {
        if (attempt) g_usleep(REMOVAL_PAUSE_MICROSECONDS);
        remove_tree(root);
    }
    _exit(0);
}

/* Options that a JVM picks up from the user's shell would change both sides unseen, and the locale decides how file
 * names and standard output are encoded. */
static char **child_environment(void) {
    static const char *const hidden[] = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "CLASSPATH"};
    char **environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C.UTF-8", true);
    for (size_t i = 0; i < COUNT_OF(hidden); i++) environment = g_environ_unsetenv(environment, hidden[i]);
    return environment;
}

Workspace *workspace_open(bool sandbox, GError **error) {
    g_autofree char *made = g_dir_make_tmp("jvmdiff-XXXXXX", error);
    if (!made) return NULL;
    g_autofree char *root = g_canonicalize_filename(made, NULL);
    int sockets[2];
    pid_t guardian = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0 ? fork() : -1;
    if (guardian < 0) {
        fail_errno(error, "cannot start a process");
        remove_tree(root);
        return NULL;
    }
    if (guardian == 0) be_guardian(sockets[0], root);
    close(sockets[0]);
    Workspace *workspace = g_new(Workspace, 1);
    *workspace = (Workspace){g_steal_pointer(&root), child_environment(), sandbox, guardian, sockets[1], 0};
    return workspace;
}

void workspace_close(Workspace *workspace) {
    close(workspace->guardian_socket);
    waitpid(workspace->guardian, NULL, 0);
    g_strfreev(workspace->environment);
    g_free(workspace->root);
    g_free(workspace);
}

char *workspace_new_folder(Workspace *workspace, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/%u", workspace->root, workspace->folder_count++);
    return make_folder(path, error) ? g_steal_pointer(&path) : NULL;
}

void workspace_guard(const Workspace *workspace, pid_t group) {
    send(workspace->guardian_socket, &group, sizeof group, MSG_NOSIGNAL);
}

void workspace_release(const Workspace *workspace, pid_t group) { workspace_guard(workspace, -group); }
