#include "harness/engines/fuzzer.h"
#include "harness/engines/mailbox.h"

#define QUEUE_FOLDER "queue"

enum { RELOAD_SECONDS = 120 };

/* Instances share the queue, and each takes in what the others add. The harness watches the memory. */
static void add_command(GStrvBuilder *command, const char *target, const Instance *instance) {
    g_strv_builder_add_many(command, target, "-rss_limit_mb=0", "-verbosity=0", "-print_funcs=0", "-entropic=0",
                            "-detect_leaks=0", "-create_missing_dirs=1", NULL);
    command_add_format(command, "-reload=%d", RELOAD_SECONDS);
    command_add_format(command, "-seed=%u", instance->seed);
    command_add_format(command, "-timeout=%u", instance->timeout_seconds);
    command_add_format(command, "-max_len=%d", LONGEST_INPUT);
    g_strv_builder_add_many(command, QUEUE_FOLDER, POOL_FOLDER, NULL);
}

static char *queue_folder(const Instance *instance) { return g_strdup(QUEUE_FOLDER); }

static bool run(Campaign *campaign, const FuzzSettings *settings, GError **error) {
    return fuzzer_run(&(Fuzzer){libfuzzer_engine.name, LIBFUZZER_TARGET, add_command, queue_folder, NULL}, campaign,
                      settings, error);
}

const Engine libfuzzer_engine = {"libfuzzer", run};
