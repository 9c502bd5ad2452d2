/* A coverage-guided fuzzer that runs as a process of its own, on the whole-case target. */
#pragma once

#include "harness/campaign/engine.h"

/* One process. It runs in a scratch folder that all of them share, and starts from the inputs in its POOL_FOLDER. */
typedef struct {
    unsigned number;
    uint32_t seed; /* never 0 */
    unsigned timeout_seconds;
} Instance;

#define POOL_FOLDER "pool"

typedef struct {
    const char *name;
    const char *target; /* for installed_path */
    /* Appends variables as NAME=VALUE, and then the program and its arguments, as `env` takes them. */
    void (*add_command)(GStrvBuilder *command, const char *target, const Instance *instance);
    /* Where in the scratch folder it puts the inputs that it keeps. The caller frees this. */
    char *(*queue_folder)(const Instance *instance);
    /* Adds its own figures to the summary once it has ended. May be NULL. */
    void (*report)(Campaign *campaign, const char *scratch);
} Fuzzer;

extern const Engine libfuzzer_engine, afl_engine;

bool fuzzer_run(const Fuzzer *fuzzer, Campaign *campaign, const FuzzSettings *settings, GError **error);

/* The libFuzzer build of the target, which prunes the corpus for every fuzzer. */
#define LIBFUZZER_TARGET "lib/jvmdiff/case-libfuzzer"

void command_add_format(GStrvBuilder *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
