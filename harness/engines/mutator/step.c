#include "harness/engines/mutator/step.h"

#include "fuzz/mutate/breach/breach.h"
#include "fuzz/mutate/mix.h"
#include "harness/engines/mailbox.h"
#include "harness/engines/mutator/forms.h"
#include "oracle/load/gather.h"
#include "vm/classfile/classfile.h"

enum { NEW_PERCENT = 20, BREACH_PERCENT = 10, SPLICE_PERCENT = 10, ATTEMPTS = 16 };

static const char *variable(const char *name) {
    const char *value = g_getenv(name);
    return value && *value ? value : NULL;
}

static void read_donors(const char *path, Case *donors) {
    g_autoptr(GError) error = NULL;
    Case file = {0};
    if (has_extension(path, ".jar") ? !gather_jar(path, donors, &error) : !gather_file(path, "", &file, &error))
        fatal(DONORS_VARIABLE ": %s", error->message);
    if (file.classes.count && !case_unpack(file.classes.items[0].bytes, donors))
        fatal(DONORS_VARIABLE ": %s is no jar and no packed case", path);
    case_free(&file);
}

static void read_features(const char *name, FeatureSet *set) {
    const char *problem = variable(name) ? features_parse(variable(name), set) : NULL;
    if (problem) fatal("%s: %s", name, problem);
}

static void *read_options(void *unused) {
    static Case donors;
    static MutateOptions options = {.donors = &donors};
    uint64_t version = 0;
    if (variable(VERSION_VARIABLE) && !g_str_equal(variable(VERSION_VARIABLE), "0") &&
        !g_ascii_string_to_unsigned(variable(VERSION_VARIABLE), 10, OLDEST_CLASS_VERSION, NEWEST_CLASS_VERSION,
                                    &version, NULL))
        fatal(VERSION_VARIABLE " takes a number from %d to %d", OLDEST_CLASS_VERSION, NEWEST_CLASS_VERSION);
    options.generator.class_version = (uint16_t)version;
    read_features(WITH_VARIABLE, &options.generator.with);
    read_features(WITHOUT_VARIABLE, &options.generator.without);
    if (variable(DONORS_VARIABLE)) read_donors(variable(DONORS_VARIABLE), &donors);
    return &options;
}

static const char *splice(Case *test_case, Bytes other, Random *random, const MutateOptions *options) {
    Case donors = {0};
    form_read(other, &donors);
    const char *change = splice_case(test_case, random, &(MutateOptions){options->generator, &donors});
    case_free(&donors);
    return change;
}

/* A new case now and then is worth more than one more mutant: it draws all its features and hard values afresh. */
static const char *change_case(Case *test_case, Bytes other, Random *random, const MutateOptions *options) {
    int choice = random_below(random, 100);
    if (choice < NEW_PERCENT || !test_case->classes.count) {
        case_free(test_case);
        mix_case(random_bits(random), options, test_case);
        return "generate";
    }
    if (options->generator.without) return mutate_case(test_case, random, options);
    if (choice < NEW_PERCENT + BREACH_PERCENT) {
        add_breach(test_case, random, options);
        return "breach";
    }
    if (other.length && choice >= 100 - SPLICE_PERCENT) return splice(test_case, other, random, options);
    return mutate_case(test_case, random, options);
}

const char *step_mutate(Bytes input, Bytes other, size_t most, Random *random, Output *out) {
    static GOnce once = G_ONCE_INIT;
    const MutateOptions *options = g_once(&once, read_options, NULL);
    for (int i = 0; i < ATTEMPTS; i++) {
        Case test_case = {0};
        Form form = form_read(input, &test_case);
        const char *change = change_case(&test_case, other, random, options);
        out->count = 0;
        bool made = change && form_write(form, &test_case, out) && out->count <= most;
        case_free(&test_case);
        if (made) return change;
    }
    return NULL;
}

bool step_trim(Bytes input, size_t number, Output *out) {
    Case test_case = {0};
    Form form = form_read(input, &test_case);
    out->count = 0;
    bool trimmed = trim_case(&test_case, number) && form_write(form, &test_case, out) && out->count < input.length;
    case_free(&test_case);
    return trimmed;
}
