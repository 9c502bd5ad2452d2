#include "harness/engines/fuzzer.h"
#include "harness/engines/mailbox.h"
#include "oracle/files.h"

#define OUTPUT_FOLDER "afl"

static const char *const variables[] = {
    "AFL_CUSTOM_MUTATOR_ONLY=1", /* it has raw mutations of its own */
    "AFL_AUTORESUME=1",
    "AFL_FAST_CAL=1",
    "AFL_NO_STARTUP_CALIBRATION=1",
    "AFL_NO_UI=1",
    "AFL_NO_COLOR=1",
    /* How the machine is set up is no reason not to run. Crashes reach the harness through the mailbox. */
    "AFL_NO_AFFINITY=1",
    "AFL_SKIP_CPUFREQ=1",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1",
};

static void add_command(GStrvBuilder *command, const char *target, const Instance *instance) {
    g_autofree char *mutator = installed_path("lib/jvmdiff/libjvmdiff-mutator.so");
    for (size_t i = 0; i < COUNT_OF(variables); i++) g_strv_builder_add(command, variables[i]);
    command_add_format(command, "AFL_CUSTOM_MUTATOR_LIBRARY=%s", mutator);
    g_strv_builder_add_many(command, "afl-fuzz", "-i" POOL_FOLDER, "-o" OUTPUT_FOLDER, NULL);
    command_add_format(command, "-S%u", instance->number);
    command_add_format(command, "-s%u", instance->seed);
    command_add_format(command, "-t%u", instance->timeout_seconds * 1000);
    command_add_format(command, "-G%d", LONGEST_INPUT);
    g_strv_builder_add_many(command, "--", target, NULL);
}

static char *queue_folder(const Instance *instance) {
    return g_strdup_printf(OUTPUT_FOLDER "/%u/queue", instance->number);
}

static void report(Campaign *campaign, const char *scratch) {
    g_autofree char *path = g_build_filename(scratch, OUTPUT_FOLDER "/0/fuzzer_stats", NULL), *statistics = NULL;
    const char *line = g_file_get_contents(path, &statistics, NULL, NULL) ? strstr(statistics, "\nstability ") : NULL;
    if (line && strchr(line, ':'))
        campaign_set_figure(campaign, "stability_percent", g_ascii_strtod(strchr(line, ':') + 1, NULL));
}

static bool run(Campaign *campaign, const FuzzSettings *settings, GError **error) {
    g_autofree char *program = g_find_program_in_path("afl-fuzz");
    if (!program) return fail(error, "afl-fuzz is not on PATH; on Debian it is in the package afl++");
    return fuzzer_run(&(Fuzzer){afl_engine.name, "lib/jvmdiff/case-afl", add_command, queue_folder, report}, campaign,
                      settings, error);
}

const Engine afl_engine = {"afl", run};
