#include "harness/cli/console.h"
#include "harness/cli/generator_options.h"
#include "harness/commands/commands.h"
#include "oracle/files.h"

#include <stdio.h>

enum { MOST_CASES = 10000000 };

/* Classes of an earlier case would join the new one. Files that the generator does not write are left alone. */
static void remove_generated(const char *folder) {
    static const char *const packages[] = {"", "p"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        g_autofree char *package = g_build_filename(folder, packages[i], NULL);
        g_autoptr(GPtrArray) names = list_folder(package, NULL);
        for (unsigned at = 0; names && at < names->len; at++) {
            g_autofree char *path = g_build_filename(package, names->pdata[at], NULL);
            if (g_pattern_match_simple("T*.class", names->pdata[at])) (void)remove(path);
        }
    }
}

static bool write_generated(const char *out, uint64_t campaign_seed, uint64_t number, const GenOptions *generator,
                            GError **error) {
    Case classes = {0};
    gen_case(gen_case_seed(campaign_seed, number), generator, &classes);
    g_autofree char *folder = g_strdup_printf("%s/%06" G_GUINT64_FORMAT, out, number);
    remove_generated(folder);
    bool written = write_case(folder, &classes, ".class", error);
    case_free(&classes);
    return written;
}

static Status run(int argc, const char **argv, GError **error) {
    g_autofree char *count_text = NULL;
    g_autofree char *out = NULL;
    g_auto(GeneratorOptions) options = {0};
    const struct poptOption table[] = {
        {"count", 0, POPT_ARG_STRING, (void *)&count_text, 0, "how many cases to write (default: 1)", "N"},
        {"out", 'o', POPT_ARG_STRING, (void *)&out, 0, "where to write a folder for each", "DIR"},
        generator_options(&options),
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = command_parse(&gen_command, argc, argv, table, error);
    uint64_t seed, count = 1;
    GenOptions generator;
    bool ok = operands && option_count("--count", count_text, 1, MOST_CASES, &count, error) &&
              generator_options_read(&options, &seed, &generator, error) &&
              ((out && *out) || fail(error, "gen needs --out DIR; see jvmdiff gen --help"));
    for (uint64_t number = 0; ok && number < count; number++)
        ok = write_generated(out, seed, number, &generator, error);
    if (ok)
        console_result("wrote %" G_GUINT64_FORMAT " case%s of seed %" G_GUINT64_FORMAT " to %s", count, plural(count),
                       seed, out);
    return STATUS_CLEAN;
}

const Command gen_command = {
    .name = "gen",
    .summary = "Write generated cases, each in a folder of its own",
    .examples = "  jvmdiff gen --seed 1 --count 1000 --out cases\n"
                "  jvmdiff gen --seed 1 --count 10 --class-version 49 --without longs,floats --out easy\n",
    .run = run,
};
