#include "harness/campaign/given_case.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/findings/listing.h"
#include "harness/reduce/test_command.h"
#include "oracle/files.h"
#include "oracle/load/load.h"
#include "oracle/process/interrupt.h"

#include <math.h>
#include <stdio.h>

typedef struct {
    TestCommand test; /* first, as the reducer's `user` is both */
    double deadline;
} UserTest;

static bool should_stop(void *user) { return interrupt_requested() || clock_seconds() > ((UserTest *)user)->deadline; }

static void show_progress(void *user, const Case *best, const char *pass) {
    if (console_is_terminal())
        console_progress("reducing: %zu classes, %zu bytes (%s)", best->classes.count, case_byte_count(best), pass);
}

static bool reduce_loaded(const LoadedCase *loaded, UserTest *user, const char *min, GError **error) {
    if (!test_command_check(&user->test, &loaded->classes, error)) return false;
    ReduceOptions options = {.user = user,
                             .first_with_bug = test_command_first_with_bug,
                             .batch_size = user->test.jobs,
                             .should_stop = should_stop,
                             .improved = show_progress,
                             .entry_class = loaded->main_class};
    ReduceResult result = reduce_case(&loaded->classes, &options);
    bool written = write_case(min, &result.best, ".class", error);
    if (written) {
        console_result("%s from %zu to %zu bytes, with %zu instructions, in %s",
                       result.finished ? "reduced" : "partly reduced", case_byte_count(&loaded->classes),
                       case_byte_count(&result.best), instruction_count(&result.best), min);
    }
    case_free(&result.best);
    return written;
}

static bool reduce_by_command(const char *path, const char *command, double seconds, const PanelOptions *jvms,
                              const char *out, GError **error) {
    if (jvms->oracle || jvms->subjects) return fail(error, "--test takes the place of --oracle and --subject");
    UserTest user = {.test.command = command, .deadline = clock_seconds() + seconds};
    uint64_t jobs = g_get_num_processors();
    g_autofree char *min = g_build_filename(out, "min", NULL);
    if (!option_count("--jobs", jvms->jobs, 1, MOST_JOBS, &jobs, error) ||
        !option_seconds("--timeout", jvms->timeout, &user.test.timeout, error) || !make_folder(out, error)) {
        return false;
    }
    if (g_file_test(min, G_FILE_TEST_EXISTS))
        return fail(error, "%s is there already; remove it, or give another --out", min);
    if (!(user.test.workspace = workspace_open(!jvms->no_sandbox, error))) return false;
    interrupt_catch();
    g_auto(LoadedCase) loaded = {0};
    user.test.jobs = (unsigned)jobs;
    user.test.resources = &loaded.resources;
    bool reduced = load_case(user.test.workspace, path, &loaded, error) && reduce_loaded(&loaded, &user, min, error);
    workspace_close(user.test.workspace);
    return reduced;
}

static Status reduce_by_jvms(const char *path, double seconds, const PanelOptions *jvms, const OutputOptions *output,
                             GError **error) {
    g_autoptr(Panel) panel = panel_open(jvms, error);
    if (!panel) return STATUS_TROUBLE;
    CampaignSettings settings = {
        .command = "reduce", .output = output, .reduction_seconds = seconds, .reduction_jobs = panel->jobs};
    Campaign *campaign = campaign_open(panel, &settings, error);
    if (!campaign) return STATUS_TROUBLE;
    g_autoptr(Bench) bench = bench_new(panel);
    GError *failure = NULL;
    if (!compare_given_case(campaign, bench, path, DEFAULT_PROBES, &failure)) campaign_fail(campaign, failure);
    return campaign_close(campaign, error);
}

static Status run(int argc, const char **argv, GError **error) {
    g_autofree char *command = NULL;
    g_autofree char *time = NULL;
    g_auto(PanelOptions) jvms = {.default_timeout = CASE_TIMEOUT_SECONDS};
    g_auto(OutputOptions) output = {0};
    const struct poptOption table[] = {
        {"test", 0, POPT_ARG_STRING, (void *)&command, 0,
         "a shell command that exits with 0 if the classes in its folder show the bug", "COMMAND"},
        {"time", 0, POPT_ARG_STRING, (void *)&time, 0, "when to take the best case so far (default: when it is done)",
         "SECONDS"},
        panel_options(&jvms),
        output_options(&output),
        POPT_TABLEEND,
    };
    g_auto(GStrv) paths = command_parse(&reduce_command, argc, argv, table, error);
    double seconds = INFINITY;
    if (!paths || !option_seconds("--time", time, &seconds, error)) return STATUS_TROUBLE;
    if (paths[1] || !output.out) {
        fail(error, "reduce takes one CASE, and --out DIR; see jvmdiff reduce --help");
        return STATUS_TROUBLE;
    }
    if (!command) return reduce_by_jvms(*paths, seconds, &jvms, &output, error);
    return reduce_by_command(*paths, command, seconds, &jvms, output.out, error) ? STATUS_CLEAN : STATUS_TROUBLE;
}

const Command reduce_command = {
    .name = "reduce",
    .operands = "CASE",
    .summary = "Shrink a case that JVMs differ on, or that a command of yours accepts",
    .examples = "  jvmdiff reduce app.jar --subject ./myjvm --out reduced\n"
                "  jvmdiff reduce classes --test 'java -cp . Main 2>&1 | grep -q VerifyError' --out reduced\n",
    .run = run,
};
