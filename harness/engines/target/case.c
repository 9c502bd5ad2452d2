/* The whole-case fuzz target: the classes of an input are loaded and called as a campaign does. */
#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/fuel.h"
#include "fuzz/mutate/input.h"
#include "fuzz/mutate/reach.h"
#include "fuzz/targets/feedback.h"
#include "fuzz/targets/watch.h"
#include "harness/engines/mailbox.h"
#include "harness/engines/target/embedded.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_RUNS = 3 };

/* A quarter of all cases run in plain mode, where watching each step is slow. */
static void run_steadily(const Case *test_case) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, &(Trial){.classes = test_case, .depth = DEPTH_QUICK});
    bool is_new = false, steps = case_hash(test_case) % 4 == 0;
    for (int run = 0; run < MOST_RUNS; run++) {
        watch_begin(embedded_vm(), steps);
        embedded_run(test_case, &plan);
        bool is_clear = watch_end();
        is_new = feedback_has_news();
        if (!feedback.must_be_stable || (is_clear && (!is_new || run > 0))) break;
    }
    if (is_new) feedback_remember();
    arena_free(&arena);
}

static bool is_watched_class(const char *name) { return is_case_class(name) && strcmp(name, FUEL_CLASS) != 0; }

/* AFL++ tries the target on a dummy input and then forks, which would lose the VM's threads. So this waits for a case.
 */
static Mailbox *start(void) {
    static bool started;
    static Mailbox *mailbox;
    if (started) return mailbox;
    started = true;
    watch_classes(is_watched_class);
    const char *path = g_getenv(MAILBOX_VARIABLE);
    g_autoptr(GError) error = NULL;
    if (path && !(mailbox = mailbox_open(path, &error))) fatal("%s", error->message);
    if (!mailbox) return NULL;
    mailbox_recover(mailbox);
    mailbox->current.process = getpid();
    return mailbox;
}

static void run_input(Bytes input, Case *test_case) {
    if (input.length > LONGEST_INPUT || input_read(input, test_case) == INPUT_OTHER) return;
    Mailbox *mailbox = start();
    bool runs = case_contain(test_case);
    if (mailbox && !runs) mailbox->refused++;
    if (!runs) return;
    if (mailbox) mailbox_begin(mailbox, input);
    run_steadily(test_case);
    if (!mailbox) return;
    mailbox->edges = feedback.seen_edges;
    mailbox->behaviours = feedback.seen_behaviours;
    mailbox_end(mailbox);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Case test_case = {0};
    run_input((Bytes){data, size}, &test_case);
    case_free(&test_case);
    return 0;
}
