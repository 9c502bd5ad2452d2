/* The whole-case fuzz target: the classes of an input are loaded and called as a campaign does. */
#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/input.h"
#include "fuzz/mutate/reach.h"
#include "fuzz/targets/feedback.h"
#include "fuzz/targets/watch.h"
#include "harness/engines/mailbox.h"
#include "harness/engines/target/embedded.h"
#include "oracle/drive/driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { MOST_RUNS = 3 };

/* A quarter of all cases run in plain mode, where watching each step is slow. */
static void run_steadily(const Case *test_case, const Case *drivers) {
    bool is_new = false, steps = case_hash(test_case) % 4 == 0;
    for (int run = 0; run < MOST_RUNS; run++) {
        watch_begin(embedded_vm(), steps);
        embedded_run(test_case, drivers);
        bool is_clear = watch_end();
        is_new = feedback_has_news();
        if (!feedback.must_be_stable || (is_clear && (!is_new || run > 0))) break;
    }
    if (is_new) feedback_remember();
}

/* AFL++ tries the target on a dummy input and then forks, which would lose the VM's threads. So this waits for a case.
 */
static Mailbox *start(void) {
    static bool started;
    static Mailbox *mailbox;
    if (started) return mailbox;
    started = true;
    watch_classes(is_case_class);
    const char *path = g_getenv(MAILBOX_VARIABLE);
    g_autoptr(GError) error = NULL;
    if (path && !(mailbox = mailbox_open(path, &error))) fatal("%s", error->message);
    if (!mailbox) return NULL;
    mailbox_recover(mailbox);
    mailbox->current.process = getpid();
    return mailbox;
}

static void run_input(Bytes input, Case *test_case, Case *drivers) {
    if (input.length > LONGEST_INPUT || input_read(input, test_case) == INPUT_OTHER) return;
    Mailbox *mailbox = start();
    bool runs = case_contain(test_case) &&
                driver_write(&(Trial){.classes = test_case, .depth = DEPTH_QUICK}, false, drivers, NULL);
    if (mailbox && !runs) mailbox->refused++;
    if (!runs) return;
    if (mailbox) mailbox_begin(mailbox, input);
    run_steadily(test_case, drivers);
    if (!mailbox) return;
    mailbox->edges = feedback.seen_edges;
    mailbox->behaviours = feedback.seen_behaviours;
    mailbox_end(mailbox);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Case test_case = {0}, drivers = {0};
    run_input((Bytes){data, size}, &test_case, &drivers);
    case_free(&test_case);
    case_free(&drivers);
    return 0;
}
