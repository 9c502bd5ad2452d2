/* The system raises SIGBUS for a page that a mapped file has lost, and there is no asking it beforehand. */
#include "vm/interp/leaves/leaf.h"
#include "vm/threads/carrier.h"

#include <setjmp.h>
#include <signal.h>

/* Only the thread with the turn runs a leaf, so one guard serves all. */
static struct {
    Thread *volatile thread; /* NULL outside a guarded leaf */
    sigjmp_buf escape;
    bool installed;
    struct sigaction earlier_action;
} guard;

/* Any other fault happens again on return, and then goes to whoever had the signal before. */
static void on_bus_error(int number, siginfo_t *info, void *context) {
    bool is_fault = info->si_code > 0;
    if (is_fault && guard.thread && guard.thread == current_thread()) siglongjmp(guard.escape, 1);
    sigaction(number, &guard.earlier_action, NULL);
    if (!is_fault) raise(number);
}

/* The handler leaves the signal unblocked, so that no access pays a system call to save the mask. */
static void install_guard(void) {
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_NODEFER};
    sigaction(SIGBUS, &action, &guard.earlier_action);
    guard.installed = true;
}

LeafResult run_guarded(const Slot *arguments, Thread *thread, Leaf *leaf) {
    if (UNLIKELY(!guard.installed)) install_guard();
    if (sigsetjmp(guard.escape, false)) {
        guard.thread = NULL;
        return DECLINED;
    }
    guard.thread = thread;
    LeafResult result = leaf(arguments, thread);
    guard.thread = NULL;
    return result;
}
