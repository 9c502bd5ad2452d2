#include "oracle/run/runner.h"

#include "oracle/drive/driver.h"
#include "oracle/files.h"
#include "oracle/process/interrupt.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COMPILER_REPORT = '\v',
    PIPE_BYTES = 1 << 20,
    READ_SIZE = 256 << 10,
    MOST_REPLY_BYTES = 64 << 20,
    /* While this many replies are still to come, a short sleep collects several, where waiting would wake for each. */
    LONG_QUEUE = 8,
    QUEUE_PAUSE_MICROSECONDS = 500,
};

struct Runner {
    Process process;
    char *folder;
    char *version;
    int request_fd, reply_fd;
    GByteArray *unsent;
    size_t sent;
    GString *received;
    size_t taken, scanned; /* in `received`: what was handed out, and what holds no reply's end */
    uint64_t next_tag;
};

static void put_number(GByteArray *out, uint32_t value, unsigned size) {
    uint32_t big_endian = GUINT32_TO_BE(value);
    g_byte_array_append(out, (const uint8_t *)&big_endian + sizeof value - size, size);
}

static void put_text(GByteArray *out, const char *text) {
    uint16_t length = (uint16_t)MIN(strlen(text), UINT16_MAX);
    put_number(out, length, 2);
    g_byte_array_append(out, (const uint8_t *)text, length);
}

static void put_classes(GByteArray *out, const Case *classes) {
    VEC_FOREACH (member, classes->classes) {
        g_autofree char *name = binary_name(member->name);
        put_text(out, name);
        put_number(out, (uint32_t)member->bytes.length, 4);
        g_byte_array_append(out, member->bytes.data, (unsigned)member->bytes.length);
    }
}

GBytes *runner_request(const Trial *trial, GError **error) {
    Case drivers = {0};
    GByteArray *request = NULL;
    if (driver_write(trial, false, &drivers, error)) {
        request = g_byte_array_new();
        put_text(request, drivers.classes.items[0].name);
        put_number(request, (uint32_t)(drivers.classes.count + trial->classes->classes.count), 4);
        put_classes(request, trial->classes);
        put_classes(request, &drivers);
    }
    case_free(&drivers);
    return request ? g_byte_array_free_to_bytes(request) : NULL;
}

typedef enum { REPLY_INCOMPLETE, REPLY_TAKEN, REPLY_GARBLED } ReplyState;

static ReplyState take_reply(Runner *runner, const char *tag, GString **text) {
    GString *received = runner->received;
    const char *end = received->str + received->len;
    const char *mark = memchr(received->str + runner->scanned, '\f', received->len - runner->scanned);
    runner->scanned = (mark ? mark : end) - received->str;
    if (!mark) return received->len - runner->taken > MOST_REPLY_BYTES ? REPLY_GARBLED : REPLY_INCOMPLETE;
    size_t tag_length = strlen(tag);
    if ((size_t)(end - mark) < tag_length + 2) return REPLY_INCOMPLETE;
    if (memcmp(mark + 1, tag, tag_length) != 0 || mark[tag_length + 1] != '\n') return REPLY_GARBLED;
    *text = g_string_new_len(received->str + runner->taken, (gssize)(runner->scanned - runner->taken));
    runner->taken = runner->scanned += tag_length + 2;
    return REPLY_TAKEN;
}

static void send_some(Runner *runner) {
    ssize_t count = write(runner->request_fd, runner->unsent->data + runner->sent, runner->unsent->len - runner->sent);
    if (count > 0) runner->sent += count;
}

static void receive_some(Runner *runner) {
    GString *received = g_string_erase(runner->received, 0, (gssize)runner->taken);
    runner->scanned -= runner->taken;
    runner->taken = 0;
    size_t length = received->len;
    ssize_t count = read(runner->reply_fd, g_string_set_size(received, length + READ_SIZE)->str + length, READ_SIZE);
    g_string_truncate(received, length + MAX(count, 0));
}

static GString *take_output(Process *process) {
    GString *output = g_string_new_len(process->output->str, (gssize)process->output->len);
    g_string_truncate(process->output, 0);
    return output;
}

static void take_compiler_report(Outcome *outcome) {
    char *end;
    outcome->methods_compiled = (unsigned)g_ascii_strtoull(outcome->text->str + 1, &end, 10);
    outcome->methods_still_compiled = (unsigned)g_ascii_strtoull(end, &end, 10);
    g_string_erase(outcome->text, 0, end + (*end == '\n') - outcome->text->str);
}

/* Goes on sending while it waits, since neither pipe need hold a whole batch. */
static Outcome await_reply(Runner *runner, const char *tag, const Trial *trial, size_t queued) {
    double start = clock_seconds();
    ProcessEvent event = PROCESS_READY;
    GString *text = NULL;
    while (event == PROCESS_READY && take_reply(runner, tag, &text) == REPLY_INCOMPLETE) {
        bool sending = runner->sent < runner->unsent->len;
        struct pollfd fds[] = {{runner->reply_fd, POLLIN, 0}, {runner->request_fd, POLLOUT, 0}};
        if (!sending && queued >= LONG_QUEUE) g_usleep(QUEUE_PAUSE_MICROSECONDS);
        event = process_wait(&runner->process,
                             &(Wait){start + trial->timeout, trial->interruptible, fds, 1 + sending, false});
        if (event == PROCESS_READY && fds[1].revents) send_some(runner);
        if (event == PROCESS_READY && fds[0].revents) receive_some(runner);
    }
    Outcome outcome = {.ending = ENDING_FINISHED, .text = text};
    if (!text) {
        outcome = outcome_of_process(&runner->process, event, take_output(&runner->process));
    } else if (text->str[0] == COMPILER_REPORT) {
        take_compiler_report(&outcome);
    }
    if (text && trial->main_class) {
        process_drain(&runner->process);
        g_autoptr(GString) output = take_output(&runner->process);
        if (output->len && output->str[output->len - 1] != '\n') g_string_append_c(output, '\n');
        g_string_prepend_len(text, output->str, (gssize)output->len);
    }
    outcome.seconds = clock_seconds() - start;
    return outcome;
}

size_t runner_run(Runner *runner, const Trial *trial, GBytes *const *requests, size_t count, Outcome *outcomes) {
    char tag[sizeof "ffffffffffffffff"];
    g_byte_array_set_size(runner->unsent, 0);
    runner->sent = 0;
    for (size_t i = 0; i < count; i++) {
        g_snprintf(tag, sizeof tag, "%" G_GINT64_MODIFIER "x", runner->next_tag + i);
        put_text(runner->unsent, tag);
        g_byte_array_append(runner->unsent, g_bytes_get_data(requests[i], NULL), g_bytes_get_size(requests[i]));
    }
    runner->process.discard_output = !trial->main_class;
    g_string_truncate(runner->process.errors, 0);
    for (size_t i = 0; i < count; i++) {
        g_snprintf(tag, sizeof tag, "%" G_GINT64_MODIFIER "x", runner->next_tag++);
        outcomes[i] = await_reply(runner, tag, trial, count - i);
        if (outcomes[i].ending != ENDING_FINISHED) return i + 1;
    }
    return count;
}

/* Named pipes, unlike inherited ones, pass through any wrapper script. Holding both ends keeps either side from
 * blocking in open; the runner's death shows through its process instead. */
static bool open_pipe(const char *path, int *fd, GError **error) {
    *fd = mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
    if (*fd < 0) return fail_errno(error, "cannot make the pipe %s", path);
    fcntl(*fd, F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

static Outcome boot(Runner *runner, Workspace *workspace, const Jvm *jvm, const char *support, double timeout,
                    bool trusted) {
    g_autoptr(GError) error = NULL;
    runner->folder = workspace_new_folder(workspace, &error);
    if (!runner->folder) return outcome_not_run(error);
    g_autofree char *requests = g_build_filename(runner->folder, "requests", NULL);
    g_autofree char *replies = g_build_filename(runner->folder, "replies", NULL);
    g_auto(GStrv) command = jvm_command(jvm, support, "jvmdiff.Runner", requests, replies, NULL);
    if (!open_pipe(requests, &runner->request_fd, &error) || !open_pipe(replies, &runner->reply_fd, &error) ||
        !process_start(&runner->process, workspace, command, runner->folder, trusted ? NULL : runner->folder, &error)) {
        return outcome_not_run(error);
    }
    runner->process.discard_output = true;
    Outcome greeting = await_reply(runner, "ready", &(Trial){.timeout = timeout, .interruptible = trusted}, 1);
    /* Without their names, no case can open the pipes. */
    unlink(requests);
    unlink(replies);
    return greeting;
}

Runner *runner_start(Workspace *workspace, const Jvm *jvm, const char *support, double timeout, bool trusted,
                     Outcome *failure) {
    Runner *runner = g_new(Runner, 1);
    *runner = (Runner){.request_fd = -1, .reply_fd = -1, .unsent = g_byte_array_new(), .received = g_string_new(NULL)};
    Outcome greeting = boot(runner, workspace, jvm, support, timeout, trusted);
    if (greeting.ending != ENDING_FINISHED) {
        *failure = greeting;
        runner_stop(runner);
        return NULL;
    }
    runner->version = g_strchomp(g_utf8_make_valid(greeting.text->str, -1));
    outcome_clear(&greeting);
    return runner;
}

const char *runner_version(const Runner *runner) { return runner->version; }

void runner_stop(Runner *runner) {
    process_clear(&runner->process);
    if (runner->request_fd >= 0) close(runner->request_fd);
    if (runner->reply_fd >= 0) close(runner->reply_fd);
    if (runner->folder) remove_tree(runner->folder);
    g_byte_array_unref(runner->unsent);
    g_string_free(runner->received, true);
    g_free(runner->folder);
    g_free(runner->version);
    g_free(runner);
}
