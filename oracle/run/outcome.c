#include "oracle/run/outcome.h"

#include "oracle/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_SUMMARY_LINE = 200, KEPT_OUTPUT_BYTES = 16 << 10 };

Outcome outcome_empty(Ending ending, const char *log) {
    return (Outcome){.ending = ending, .text = g_string_new(NULL), .log = g_strdup(log)};
}

Outcome outcome_not_run(const GError *error) { return outcome_empty(ENDING_NOT_RUN, error->message); }

static void append_error_file(GString *log, const char *folder) {
    g_autoptr(GPtrArray) names = list_folder(folder, NULL);
    for (unsigned i = 0; names && i < names->len; i++) {
        if (!g_str_has_prefix(names->pdata[i], "hs_err_pid")) continue;
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (fd < 0) continue;
        char start[KEPT_OUTPUT_BYTES];
        ssize_t length = read(fd, start, sizeof start);
        g_string_append_len(log, start, MAX(length, 0));
        close(fd);
        return;
    }
}

/* HotSpot warns of each of the 200 or so methods that our WhiteBox class leaves out, which would bury the rest. */
static GString *process_errors(const Process *process) {
    static const char warning[] = "Warning: 'NoSuchMethodError' on register of jdk.test.whitebox.WhiteBox::";
    const char *rest = process->errors->str;
    for (const char *end; g_str_has_prefix(rest, warning) && (end = strchr(rest, '\n'));) rest = end + 1;
    return g_string_new_len(rest, process->errors->str + process->errors->len - rest);
}

/* HotSpot reports its own crash on standard output, and the frames in a file. */
char *process_log(const Process *process) {
    g_autoptr(GString) log = process_errors(process);
    size_t kept = MIN(process->output->len, KEPT_OUTPUT_BYTES);
    if (process->wait_status != 0) {
        g_string_append_len(log, process->output->str + process->output->len - kept, (gssize)kept);
        append_error_file(log, process->folder);
    }
    return g_utf8_make_valid(log->str, (gssize)log->len);
}

static void append_exit(Outcome *outcome) {
    /* Both the default handler and the launcher name the class first on a line, after a fixed text. */
    static const char uncaught[] = "^(?:Exception in thread \"main\" |Error: .*\\n(?:Caused by: |\\t))([^\\s:]+)";
    g_autoptr(GRegex) pattern = g_regex_new(uncaught, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GString *text = outcome->text;
    if (text->len && text->str[text->len - 1] != '\n') g_string_append(text, NO_NEWLINE);
    g_string_append_printf(text, EXIT_PREFIX "%d", outcome->status);
    if (outcome->status != 0 && g_regex_match(pattern, outcome->log, 0, &match)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(text, ", uncaught %s", name);
    }
    g_string_append_c(text, '\n');
}

Outcome outcome_of_process(const Process *process, ProcessEvent event, GString *text) {
    Outcome outcome = {.text = text, .log = process_log(process), .limit = process->limit};
    if (event == PROCESS_ENDED && WIFEXITED(process->wait_status)) {
        outcome.ending = ENDING_EXITED;
        outcome.status = WEXITSTATUS(process->wait_status);
        append_exit(&outcome);
    } else if (event == PROCESS_ENDED) {
        outcome.ending = ENDING_SIGNALLED;
        outcome.status = WTERMSIG(process->wait_status);
    } else {
        outcome.ending = event == PROCESS_TIMED_OUT     ? ENDING_TIMED_OUT
                         : event == PROCESS_OVER_LIMIT  ? ENDING_OVER_LIMIT
                         : event == PROCESS_INTERRUPTED ? ENDING_INTERRUPTED
                                                        : ENDING_GARBLED;
    }
    return outcome;
}

const char *what_ran_out(const char *text, size_t length) {
    static const char stack[] = "StackOverflowError";
    static const char heap[] = "OutOfMemoryError";
    if (memmem(text, length, stack, strlen(stack))) return "stack";
    return memmem(text, length, heap, strlen(heap)) ? "heap" : NULL;
}

bool outcome_shows_life(const Outcome *outcome) {
    if (outcome->ending == ENDING_FINISHED) return true;
    return outcome->text->len && (!g_str_has_prefix(outcome->text->str, EXIT_PREFIX) || outcome->status == 0);
}

size_t outcome_line_start(const Outcome *outcome, size_t index) {
    const GString *text = outcome->text;
    size_t start = 0;
    for (; index; index--) {
        const char *newline = memchr(text->str + start, '\n', text->len - start);
        if (!newline) return text->len;
        start = (size_t)(newline - text->str) + 1;
    }
    return start;
}

char *outcome_line(const Outcome *outcome, size_t index) {
    size_t start = outcome_line_start(outcome, index);
    const char *line = outcome->text->str + start, *newline = memchr(line, '\n', outcome->text->len - start);
    return newline ? g_utf8_make_valid(line, newline - line) : g_strdup("");
}

const char *ending_name(Ending ending) {
    static const char *const names[] = {
        [ENDING_NOT_RUN] = "not run",
        [ENDING_NO_DRIVER] = "got no driver",
        [ENDING_FINISHED] = "finished",
        [ENDING_EXITED] = "exited",
        [ENDING_SIGNALLED] = "died of a signal",
        [ENDING_TIMED_OUT] = "timed out",
        [ENDING_OVER_LIMIT] = "passed a resource limit",
        [ENDING_GARBLED] = "answered nonsense",
        [ENDING_INTERRUPTED] = "was interrupted",
    };
    return names[ending];
}

char *outcome_summary(const Outcome *outcome) {
    if (outcome->ending == ENDING_NOT_RUN) return g_strdup(outcome->log);
    GString *summary = g_string_new("it ");
    g_string_append(summary, ending_name(outcome->ending));
    if (outcome->ending == ENDING_EXITED) g_string_append_printf(summary, " with status %d", outcome->status);
    if (outcome->ending == ENDING_SIGNALLED) g_string_append_printf(summary, " (%s)", g_strsignal(outcome->status));
    if (outcome->ending == ENDING_OVER_LIMIT) g_string_append_printf(summary, " (%s)", outcome->limit);
    const char *line = outcome->log ? outcome->log + strspn(outcome->log, " \t\r\n") : "";
    if (*line) g_string_append_printf(summary, ": %.*s", (int)MIN(strcspn(line, "\r\n"), LONGEST_SUMMARY_LINE), line);
    return g_string_free(summary, false);
}

Outcome outcome_copy(const Outcome *outcome) {
    Outcome copy = *outcome;
    copy.text = g_string_new_len(outcome->text->str, (gssize)outcome->text->len);
    copy.log = g_strdup(outcome->log);
    return copy;
}

void outcome_clear(Outcome *outcome) {
    if (outcome->text) g_string_free(outcome->text, true);
    g_free(outcome->log);
    *outcome = (Outcome){0};
}
