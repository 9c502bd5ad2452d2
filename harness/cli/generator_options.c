#include "harness/cli/generator_options.h"

struct poptOption generator_options(GeneratorOptions *options) {
    const struct poptOption table[COUNT_OF(options->table)] = {
        {"seed", 0, POPT_ARG_STRING, (void *)&options->seed, 0, "the same seed gives the same cases (default: random)",
         "N"},
        {"class-version", 0, POPT_ARG_STRING, (void *)&options->class_version, 0,
         "the version of every class, from 45 to 61 (default: a mix)", "N"},
        {"with", 0, POPT_ARG_ARGV, (void *)&options->with, 0, "features to put in every case", "FEATURE,..."},
        {"without", 0, POPT_ARG_ARGV, (void *)&options->without, 0,
         "features to leave out; `jvmdiff doctor` lists them", "FEATURE,..."},
        POPT_TABLEEND,
    };
    memcpy(options->table, table, sizeof table);
    return (struct poptOption){NULL, 0, POPT_ARG_INCLUDE_TABLE, options->table, 0, "The cases:", NULL};
}

void generator_options_clear(GeneratorOptions *options) {
    g_free(options->seed);
    g_free(options->class_version);
    g_strfreev(options->with);
    g_strfreev(options->without);
}

static bool read_features(const char *option, char **lists, FeatureSet *set, GError **error) {
    for (char **list = lists; list && *list; list++) {
        g_autofree char *problem = features_parse(*list, set);
        if (problem) return fail(error, "%s: %s", option, problem);
    }
    return true;
}

static bool version_has_features(const GenOptions *generator, GError **error) {
    unsigned version = generator->class_version;
    for (Feature feature = 0; version && feature < FEATURE_COUNT; feature++) {
        const FeatureInfo *info = &feature_table[feature];
        if (generator->with & FEATURE_BIT(feature) && (version < info->oldest || version > info->newest)) {
            return fail(error, "--with %s needs a --class-version from %u to %u, not %u", info->name, info->oldest,
                        info->newest, version);
        }
    }
    return true;
}

bool generator_options_read(const GeneratorOptions *options, uint64_t *seed, GenOptions *generator, GError **error) {
    uint64_t version = 0;
    *seed = g_random_int();
    if (!option_count("--seed", options->seed, 0, UINT64_MAX, seed, error) ||
        !option_count("--class-version", options->class_version, OLDEST_CLASS_VERSION, NEWEST_CLASS_VERSION, &version,
                      error)) {
        return false;
    }
    *generator = (GenOptions){.class_version = (uint16_t)version};
    if (!read_features("--with", options->with, &generator->with, error) ||
        !read_features("--without", options->without, &generator->without, error) ||
        !version_has_features(generator, error)) {
        return false;
    }
    g_autofree char *both = features_format(generator->with & generator->without);
    return !*both || fail(error, "--with and --without both name %s", both);
}
