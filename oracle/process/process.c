#include "oracle/process/process.h"

#include "oracle/process/interrupt.h"
#include "oracle/process/sandbox.h"
#include "vm/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_OUTPUT_BYTES = 64 << 20,
    KEPT_LOG_BYTES = 32 << 10, /* at each end */
    MOST_FILE_BYTES = 1 << 30,
    MOST_RESIDENT_KILOBYTES = 4 << 20,
    MOST_THREADS = 4096,
    READ_SIZE = 64 << 10,
    MOST_READS_IN_A_DRAIN = 32,
    OWN_DESCRIPTORS = 3,
    MOST_WATCHED = 2,
};
static const double INSPECTION_SECONDS = 0.1;

typedef struct {
    const Workspace *workspace;
    bool sandboxed;
    int ruleset;
} ChildSetup;

static void set_up_child(void *data) {
    const ChildSetup *setup = data;
    setpgid(0, 0);
    workspace_guard(setup->workspace, getpid());
    (void)signal(SIGPIPE, SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_FILE_BYTES, MOST_FILE_BYTES});
    if (setup->sandboxed) sandbox_enter(setup->ruleset);
}

static void stop_group(Process *process) {
    if (!process->pid) return;
    /* Until the leader is reaped, its number cannot pass to another group. */
    kill(-process->pid, SIGKILL);
    workspace_release(process->workspace, process->pid);
    while (waitpid(process->pid, &process->wait_status, 0) < 0 && errno == EINTR) continue;
    process->pid = 0;
    process_drain(process);
}

bool process_start(Process *process, const Workspace *workspace, char **command, const char *folder,
                   const char *writable, GError **error) {
    ChildSetup setup = {workspace, workspace->sandbox && writable, -1};
    if (setup.sandboxed) setup.ruleset = sandbox_prepare(writable);
    Process started = {.workspace = workspace, .next_inspection = clock_seconds() + INSPECTION_SECONDS};
    GSpawnFlags flags = G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES | G_SPAWN_STDIN_FROM_DEV_NULL;
    bool spawned = g_spawn_async_with_pipes(folder, command, workspace->environment, flags, set_up_child, &setup,
                                            &started.pid, NULL, &started.stream_fds[0], &started.stream_fds[1], error);
    if (setup.ruleset >= 0) close(setup.ruleset);
    if (!spawned) return false;
    for (size_t i = 0; i < COUNT_OF(started.stream_fds); i++) fcntl(started.stream_fds[i], F_SETFL, O_NONBLOCK);
    started.folder = g_strdup(folder);
    started.output = g_string_new(NULL);
    started.errors = g_string_new(NULL);
    started.exit_fd = pidfd_open(started.pid, 0);
    *process = started;
    return process->exit_fd >= 0 || fail_errno(error, "cannot watch %s", command[0]);
}

/* Returns whether there may be more. */
static bool read_stream(Process *process, size_t stream) {
    int *fd = &process->stream_fds[stream];
    if (*fd < 0) return false;
    char buffer[READ_SIZE];
    ssize_t length = read(*fd, buffer, sizeof buffer);
    if (length == 0) {
        close(*fd);
        *fd = -1;
    }
    if (length <= 0) return false;
    bool is_log = stream == 1 || process->discard_output;
    GString *text = is_log ? process->errors : process->output;
    g_string_append_len(text, buffer, length);
    gssize excess = (gssize)text->len - (gssize)2 * KEPT_LOG_BYTES;
    if (is_log && excess > 0) g_string_erase(text, KEPT_LOG_BYTES, excess);
    return true;
}

void process_drain(Process *process) {
    for (size_t stream = 0; stream < COUNT_OF(process->stream_fds); stream++) {
        for (int reads = 0; reads < MOST_READS_IN_A_DRAIN && read_stream(process, stream); reads++) continue;
    }
}

static long status_number(const char *status, const char *key) {
    const char *line = strstr(status, key);
    return line ? strtol(line + strlen(key), NULL, 10) : 0;
}

/* Memory and threads are watched, not capped: JVMs and sanitizers reserve far more address space than they use, and the
 * kernel counts threads by user, and not at all for root. */
static const char *passed_limit(Process *process, double now) {
    if (process->output->len > MOST_OUTPUT_BYTES) return "output";
    if (now < process->next_inspection) return NULL;
    process->next_inspection = now + INSPECTION_SECONDS;
    g_autofree char *path = g_strdup_printf("/proc/%d/status", process->pid);
    g_autofree char *status = NULL;
    if (!g_file_get_contents(path, &status, NULL, NULL)) return NULL;
    if (status_number(status, "\nVmRSS:") > MOST_RESIDENT_KILOBYTES) return "memory";
    return status_number(status, "\nThreads:") > MOST_THREADS ? "threads" : NULL;
}

static ProcessEvent next_event(Process *process, const Wait *wait) {
    for (;;) {
        double now = clock_seconds();
        process->limit = passed_limit(process, now);
        if (process->limit) return PROCESS_OVER_LIMIT;
        if (wait->interruptible && interrupt_requested()) return PROCESS_INTERRUPTED;
        struct pollfd fds[OWN_DESCRIPTORS + MOST_WATCHED] = {
            {process->stream_fds[0], POLLIN, 0}, {process->stream_fds[1], POLLIN, 0}, {process->exit_fd, POLLIN, 0}};
        for (size_t i = 0; i < wait->watched_count; i++) fds[OWN_DESCRIPTORS + i] = wait->watched[i];
        double pause = CLAMP(wait->deadline - now, 0, INSPECTION_SECONDS);
        if (poll(fds, OWN_DESCRIPTORS + wait->watched_count, (int)ceil(pause * 1000)) < 0) continue;
        for (size_t stream = 0; stream < COUNT_OF(process->stream_fds); stream++) {
            if (fds[stream].revents) read_stream(process, stream);
        }
        /* What a process said before it died comes before its death. */
        bool ready = false;
        for (size_t i = 0; i < wait->watched_count; i++) {
            wait->watched[i].revents = fds[OWN_DESCRIPTORS + i].revents;
            ready |= wait->watched[i].revents != 0;
        }
        if (ready) return PROCESS_READY;
        if (fds[2].revents) return PROCESS_ENDED;
        if (now >= wait->deadline) return PROCESS_TIMED_OUT;
    }
}

ProcessEvent process_wait(Process *process, const Wait *wait) {
    g_assert(process->pid && wait->watched_count <= MOST_WATCHED);
    ProcessEvent event = next_event(process, wait);
    if (event != PROCESS_READY && !(event == PROCESS_TIMED_OUT && wait->survives_deadline)) stop_group(process);
    return event;
}

void process_clear(Process *process) {
    if (!process->output) return;
    stop_group(process);
    const int fds[] = {process->exit_fd, process->stream_fds[0], process->stream_fds[1]};
    for (size_t i = 0; i < COUNT_OF(fds); i++) {
        if (fds[i] >= 0) close(fds[i]);
    }
    g_free(process->folder);
    g_string_free(process->output, true);
    g_string_free(process->errors, true);
    *process = (Process){0};
}
