/* mutants COUNT DEPTH [JAR]: makes that many cases, each by a chain of DEPTH mutations of a generated case or of code
 * from the jar, and prints a line of JSON for each: the last change, and what HotSpot observed on two runs.
 * mutants CASE...: does the same for cases that are only contained. */
#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/harmless.h"
#include "fuzz/mutate/mutate.h"
#include "oracle/load/gather.h"
#include "oracle/load/load.h"
#include "tests/native/one_jvm.h"

/* These take the place of the real ones, so that containing a case again really looks at it. */
void remember_harmless(Bytes file, bool uses_fuel) {}
bool recall_harmless(Bytes file, bool *uses_fuel) { return false; }

static void report(Executor *executor, Case *test_case, const char *change) {
    json_t *line = json_pack("{ss sb}", "change", change, "contained", case_contain(test_case));
    if (json_is_true(json_object_get(line, "contained"))) {
        uint64_t hash = case_hash(test_case);
        json_object_set_new(line, "settled", json_boolean(case_contain(test_case) && case_hash(test_case) == hash));
        json_object_set_new(line, "hash", json_sprintf("%" G_GINT64_MODIFIER "x", hash));
        json_object_set_new(line, "observed", observe(executor, test_case));
        json_object_set_new(line, "again", observe(executor, test_case));
    }
    print_line(line);
}

static void report_chain(Executor *executor, uint64_t seed, int depth, const MutateOptions *options) {
    Random random = {seed};
    Case test_case = {0};
    const char *change = options->donors ? "transplant" : "generate";
    if (!options->donors) gen_case(seed, &options->generator, &test_case);
    while (!test_case.classes.count) case_from_donors(&test_case, &random, options);
    while (depth > 0) {
        const char *made = mutate_case(&test_case, &random, options);
        if (made) change = made;
        depth -= made != NULL;
    }
    report(executor, &test_case, change);
    case_free(&test_case);
}

int main(int argc, char **argv) {
    Executor executor = one_jvm_open("hotspot");
    GError *error = NULL;
    Case donors = {0};
    long count = strtol(argv[1], NULL, 10);
    if (count && argc > 3 && !gather_jar(argv[3], &donors, &error)) fatal("%s", error->message);
    MutateOptions options = {.donors = donors.classes.count ? &donors : NULL};
    for (long seed = 0; seed < count; seed++) report_chain(&executor, seed, (int)strtol(argv[2], NULL, 10), &options);
    for (int i = 1; !count && i < argc; i++) {
        g_auto(LoadedCase) loaded = {0};
        if (!load_case(executor.workspace, argv[i], &loaded, &error)) fatal("%s", error->message);
        report(&executor, &loaded.classes, argv[i]);
    }
    case_free(&donors);
    one_jvm_close(&executor);
    return 0;
}
