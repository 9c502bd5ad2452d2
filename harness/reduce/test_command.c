#include "harness/reduce/test_command.h"

#include "oracle/files.h"
#include "oracle/process/interrupt.h"
#include "oracle/process/process.h"
#include "oracle/run/outcome.h"

enum { TIMEOUT_FACTOR = 10, LEAST_TIMEOUT = 5, FIRST_TIMEOUT = 600 };
/* The original is run until it has passed PASSES times. One that has not passed yet is given up sooner if it is slow.
 */
enum { PASSES = 3, MOST_RUNS = 20, PATIENCE_SECONDS = 30, FLAKY_ATTEMPTS = 5 };

/* The command runs elsewhere, so a script that is named from here gets its whole path. */
static char *anchored_command(const char *command) {
    command += strspn(command, " \t");
    g_autofree char *word = g_strndup(command, strcspn(command, " \t"));
    if (g_path_is_absolute(word) || !g_file_test(word, G_FILE_TEST_IS_REGULAR)) return g_strdup(command);
    g_autofree char *path = g_canonicalize_filename(word, NULL), *quoted = g_shell_quote(path);
    return g_strconcat(quoted, command[strlen(word)] ? command + strlen(word) : " \"$1\"", NULL);
}

/* `ending`, unless it is NULL, is replaced by the outcome_summary of a command that was started. */
static bool run_once(const TestCommand *test, const Case *candidate, char **ending, GError **error) {
    g_autofree char *folder = workspace_new_folder(test->workspace, error), *line = anchored_command(test->command);
    if (!folder) return false;
    char *command[] = {"/bin/sh", "-c", line, "sh", folder, NULL};
    g_auto(Process) process = {0};
    bool passed = write_case(folder, candidate, test->varies_resources ? "" : ".class", error) &&
                  write_case(folder, test->rest, test->varies_resources ? ".class" : "", error) &&
                  process_start(&process, test->workspace, command, folder, NULL, error);
    if (passed) {
        process.discard_output = true;
        Wait wait = {.deadline = clock_seconds() + (test->timeout ? test->timeout : FIRST_TIMEOUT),
                     .interruptible = true};
        ProcessEvent event = process_wait(&process, &wait);
        passed = event == PROCESS_ENDED && process.wait_status == 0;
        if (ending) {
            g_auto(Outcome) outcome = outcome_of_process(&process, event, g_string_new(NULL));
            g_free(*ending);
            *ending = outcome_summary(&outcome);
        }
    }
    remove_tree(folder);
    return passed;
}

bool test_command_check(TestCommand *test, const Case *original, GError **error) {
    unsigned passes = 0, runs = 0;
    double start = clock_seconds();
    g_autoptr(GError) problem = NULL;
    g_autofree char *ending = NULL;
    for (; passes < PASSES && runs < MOST_RUNS && !problem && !interrupt_requested(); runs++) {
        if (!passes && runs >= PASSES && clock_seconds() - start > PATIENCE_SECONDS) break;
        passes += run_once(test, original, &ending, &problem);
    }
    if (problem) return fail(error, "%s", problem->message);
    if (interrupt_requested()) return fail(error, "interrupted before anything was reduced");
    if (!passes)
        return fail(error, "the test does not exit with 0 on the case as it is: %s; %s", test->command, ending);
    if (!test->timeout) test->timeout = LEAST_TIMEOUT + TIMEOUT_FACTOR * (clock_seconds() - start) / runs;
    test->attempts = passes == runs ? 1 : MAX(FLAKY_ATTEMPTS, MIN(PASSES * runs / passes, MOST_RUNS));
    return !run_once(test, &(Case){0}, NULL, NULL) ||
           fail(error, "the test exits with 0 even without any class; it has to look in its current folder: %s",
                test->command);
}

bool test_command_proves_flaky(TestCommand *test, const Case *accepted) {
    for (unsigned run = 0; test->attempts == 1 && run < FLAKY_ATTEMPTS; run++) {
        if (run_once(test, accepted, NULL, NULL)) continue;
        test->attempts = FLAKY_ATTEMPTS;
        return true;
    }
    return false;
}

typedef struct {
    const TestCommand *test;
    const Case *candidates;
    atomic_size_t next, found;
} Search;

static void *search_on_thread(void *user) {
    Search *search = user;
    for (size_t index; (index = search->next++) < search->found;) {
        bool passed = false;
        for (unsigned i = 0; i < search->test->attempts && !passed && !interrupt_requested(); i++)
            passed = run_once(search->test, &search->candidates[index], NULL, NULL);
        size_t known = search->found;
        while (passed && index < known && !atomic_compare_exchange_weak(&search->found, &known, index)) continue;
    }
    return NULL;
}

size_t test_command_first_with_bug(const TestCommand *test, const Case *candidates, size_t count) {
    Search search = {test, candidates, 0, count};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(test->jobs, count); i++)
        g_ptr_array_add(threads, g_thread_new("test", search_on_thread, &search));
    search_on_thread(&search);
    for (unsigned i = 0; i < threads->len; i++) g_thread_join(threads->pdata[i]);
    return search.found;
}
