#include "harness/campaign/given_case.h"
#include "harness/commands/commands.h"
#include "harness/reduce/by_command.h"

#include <math.h>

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
