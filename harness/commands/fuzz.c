#include "harness/campaign/engine.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/engines/donors.h"
#include "harness/engines/fuzzer.h"

#include <unistd.h>

enum { DEFAULT_SECONDS = 60, CASE_TIMEOUT_SECONDS = 2, REDUCTION_SECONDS = 60, MOST_SHARDS = 1000000 };

static const Engine *const engines[] = {&gen_engine, &libfuzzer_engine, &afl_engine};

typedef struct {
    char *time, *cases, *shard, *engine, *corpus, *reduce_time;
    GeneratorOptions generator;
    PanelOptions panel;
    OutputOptions output;
} Options;

static void options_clear(Options *options) {
    char *texts[] = {options->time,   options->cases,  options->shard,
                     options->engine, options->corpus, options->reduce_time};
    for (size_t i = 0; i < COUNT_OF(texts); i++) g_free(texts[i]);
    generator_options_clear(&options->generator);
    panel_options_clear(&options->panel);
    output_options_clear(&options->output);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static const Engine *find_engine(const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        if (!name || g_ascii_strcasecmp(engines[i]->name, name) == 0) return engines[i];
        g_string_append_printf(names, i ? ", %s" : "%s", engines[i]->name);
    }
    fail(error, "there is no engine '%s'; the engines are %s", name, names->str);
    return NULL;
}

/* Shard N is shard 0, so a matrix may count from 0 or from 1. */
static bool read_shard(const char *text, FuzzSettings *settings, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text ? text : "0/1", "/", -1);
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &settings->shard_count, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 0, settings->shard_count, &settings->shard, NULL)) {
        return fail(error, "--shard takes I/N, where I is from 1 to N or from 0 to N-1, not '%s'", text);
    }
    settings->shard %= settings->shard_count;
    return true;
}

static bool fit_to_jvms(const Panel *panel, FuzzSettings *settings, GError **error) {
    settings->generator.hot_loops = panel->compiles;
    settings->newest_version = NEWEST_CLASS_VERSION;
    for (unsigned i = 0; i < panel->jvms->len; i++) {
        const Jvm *jvm = panel->jvms->pdata[i];
        if (jvm->isolated && !panel->isolate && jvm != panel->restless_oracle) {
            console_problem(
                "'%s' cannot run case after case, so each gets a process of its own; `jvmdiff doctor` says more",
                jvm->name);
        }
        if (jvm->newest_class_version < OLDEST_CLASS_VERSION) continue;
        settings->newest_version = MIN(settings->newest_version, jvm->newest_class_version);
        if (settings->generator.class_version > jvm->newest_class_version) {
            return fail(error, "'%s' knows class versions only up to %u", jvm->name, jvm->newest_class_version);
        }
    }
    return true;
}

static void add_option(GStrvBuilder *words, const char *name, const char *value) {
    if (value) g_strv_builder_add_many(words, name, value, NULL);
}

/* Has every option that decides which cases are made. */
static char *command_for_cases(const Options *options, const Engine *engine, uint64_t seed) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, seed);
    g_strv_builder_add_many(builder, "fuzz", "--engine", engine->name, "--seed", number, NULL);
    add_option(builder, "--shard", options->shard);
    add_option(builder, "--corpus", options->corpus);
    add_option(builder, "--class-version", options->generator.class_version);
    for (char **list = options->generator.with; list && *list; list++) add_option(builder, "--with", *list);
    for (char **list = options->generator.without; list && *list; list++) add_option(builder, "--without", *list);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return command_line(words);
}

static Status fuzz(const Options *options, GError **error) {
    __attribute__((cleanup(case_free))) Case donors = {0};
    FuzzSettings settings = {.most_cases = UINT64_MAX, .donors = &donors};
    CampaignSettings limits = {.output = &options->output,
                               .fuzzes = true,
                               .seconds = options->cases ? 0 : DEFAULT_SECONDS,
                               .reduction_seconds = REDUCTION_SECONDS,
                               .reduction_jobs = 1};
    const Engine *engine = find_engine(options->engine, error);
    if (!engine || !option_seconds("--time", options->time, &limits.seconds, error) ||
        !option_seconds("--reduce-time", options->reduce_time, &limits.reduction_seconds, error) ||
        !option_count("--cases", options->cases, 1, INT64_MAX, &settings.most_cases, error) ||
        !read_shard(options->shard, &settings, error) ||
        !generator_options_read(&options->generator, &settings.seed, &settings.generator, error) ||
        !donors_load(options->corpus, &donors, error)) {
        return STATUS_TROUBLE;
    }
    g_autoptr(Panel) panel = panel_open(&options->panel, error);
    if (!panel || !fit_to_jvms(panel, &settings, error)) return STATUS_TROUBLE;
    g_autofree char *command = command_for_cases(options, engine, settings.seed);
    limits.command = command;
    limits.most_cases = settings.most_cases;
    Campaign *campaign = campaign_open(panel, &limits, error);
    if (!campaign) return STATUS_TROUBLE;
    settings.out = campaign_out(campaign);
    console_result("%s --jobs %u", command, panel->jobs);
    GError *failure = NULL;
    if (!engine->run(campaign, &settings, &failure)) campaign_fail(campaign, failure);
    return campaign_close(campaign, error);
}

static Status run(int argc, const char **argv, GError **error) {
    g_auto(Options) options = {.panel.default_timeout = CASE_TIMEOUT_SECONDS};
    const struct poptOption table[] = {
        {"time", 0, POPT_ARG_STRING, (void *)&options.time, 0, "how long to run (default: 60, or until --cases)",
         "SECONDS"},
        {"cases", 0, POPT_ARG_STRING, (void *)&options.cases, 0, "how many cases to run", "N"},
        {"shard", 0, POPT_ARG_STRING, (void *)&options.shard, 0, "take the Ith of N parts of the seed's cases", "I/N"},
        {"engine", 0, POPT_ARG_STRING, (void *)&options.engine, 0, "gen, libfuzzer or afl (default: gen)", "NAME"},
        {"corpus", 0, POPT_ARG_STRING, (void *)&options.corpus, 0, "class files and jars to start from", "DIR"},
        {"reduce-time", 0, POPT_ARG_STRING, (void *)&options.reduce_time, 0,
         "the longest that one finding is reduced (default: 60)", "SECONDS"},
        generator_options(&options.generator),
        panel_options(&options.panel),
        output_options(&options.output),
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = command_parse(&fuzz_command, argc, argv, table, error);
    return operands ? fuzz(&options, error) : STATUS_TROUBLE;
}

const Command fuzz_command = {
    .name = "fuzz",
    .summary = "Compare JVMs on generated cases, and reduce what differs",
    .examples = "  jvmdiff fuzz --time 600 --out night\n"
                "  jvmdiff fuzz --subject hotspot:c1 --subject hotspot:c2 --oracle hotspot:int\n"
                "  jvmdiff fuzz --subject './myjvm -Xmx64m' --isolate --class-version 49 --without floats\n"
                "  jvmdiff fuzz --seed 7 --shard 2/4 --engine libfuzzer --out shard2\n",
    .run = run,
};
