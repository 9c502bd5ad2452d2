#include "oracle/process/interrupt.h"

#include <glib.h>
#include <signal.h>
#include <stdatomic.h>

static atomic_bool requested;

static void note_interrupt(int signal) { requested = true; }

void interrupt_catch(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool interrupt_requested(void) { return requested; }

double clock_seconds(void) { return (double)g_get_monotonic_time() / G_USEC_PER_SEC; }
