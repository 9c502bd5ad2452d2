#include "harness/campaign/given_case.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"

enum { REDUCTION_SECONDS = 120 };

typedef struct {
    Campaign *campaign;
    char **paths;
    unsigned count;
    uint64_t most_probes;
    atomic_uint taken, unreadable;
} Queue;

static void check_some(Bench *bench, unsigned worker, void *user) {
    Queue *queue = user;
    for (unsigned next; campaign_goes_on(queue->campaign) && (next = queue->taken++) < queue->count;) {
        g_autoptr(GError) error = NULL;
        if (compare_given_case(queue->campaign, bench, queue->paths[next], queue->most_probes, &error)) continue;
        /* The last word on a single case is its error. */
        if (queue->count == 1) campaign_fail(queue->campaign, g_steal_pointer(&error));
        if (error) console_problem("%s", error->message);
        queue->unreadable++;
    }
}

static Status check(Queue *queue, const PanelOptions *jvms, const OutputOptions *output, GError **error) {
    g_autoptr(Panel) panel = panel_open(jvms, error);
    if (!panel) return STATUS_TROUBLE;
    unsigned workers = MIN(panel->jobs, queue->count);
    CampaignSettings settings = {.command = "check",
                                 .output = output,
                                 .reduction_seconds = REDUCTION_SECONDS,
                                 .reduction_jobs = panel->jobs / workers};
    if (!(queue->campaign = campaign_open(panel, &settings, error))) return STATUS_TROUBLE;
    benches_work(panel, workers, check_some, queue);
    GError *failure = NULL;
    if (queue->unreadable) {
        fail(&failure, "%u of %u cases could not be read", queue->unreadable, queue->count);
    } else if (queue->taken < queue->count) {
        fail(&failure, "stopped after %u of %u case%s", queue->taken, queue->count, plural(queue->count));
    }
    if (failure) campaign_fail(queue->campaign, failure);
    return campaign_close(queue->campaign, error);
}

static Status run(int argc, const char **argv, GError **error) {
    g_autofree char *probes = NULL;
    g_auto(PanelOptions) jvms = {.default_timeout = CASE_TIMEOUT_SECONDS};
    g_auto(OutputOptions) output = {0};
    const struct poptOption table[] = {
        {"probes", 0, POPT_ARG_STRING, (void *)&probes, 0,
         "the most variants of each case with another max_stack or max_locals (default: 500)", "N"},
        panel_options(&jvms),
        output_options(&output),
        POPT_TABLEEND,
    };
    g_auto(GStrv) paths = command_parse(&check_command, argc, argv, table, error);
    Queue queue = {.paths = paths, .count = paths ? g_strv_length(paths) : 0, .most_probes = DEFAULT_PROBES};
    if (!paths || !option_count("--probes", probes, 0, UINT32_MAX, &queue.most_probes, error)) return STATUS_TROUBLE;
    return check(&queue, &jvms, &output, error);
}

const Command check_command = {
    .name = "check",
    .operands = "CASE...",
    .summary = "Compare JVMs on class files, folders, jars or sources",
    .examples = "  jvmdiff check Main.java\n"
                "  jvmdiff check app.jar --subject /opt/jdk-25/bin/java --timeout 60\n"
                "  jvmdiff check cases/* --subject vm:plain --out results\n",
    .run = run,
};
