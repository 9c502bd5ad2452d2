/* For each fault, explains and reduces the first generated cases that show it, and prints a line of JSON for each. The
 * subject is the same HotSpot, running the case with the fault planted in it.
 *
 * Usage: reduce_faults FIRST_SEED CASES_FOR_EACH OPCODE=STEP[+STEP...]... */
#include "fuzz/gen/generate.h"
#include "harness/explain/explain.h"
#include "harness/explain/listing.h"
#include "harness/reduce/reduce.h"
#include "harness/store/json.h"
#include "tests/native/one_jvm.h"
#include "tests/native/plant.h"

enum { MOST_SEEDS = 100000 };

typedef struct {
    Executor *executor;
    Opcode target;
    char **steps;
    const char *cause; /* that a candidate has to keep */
    size_t runs;
} Fault;

static char *run_side(void *user, const Case *test_case, Side side) {
    Fault *fault = user;
    Case faulty = {0};
    bool planted = side == SIDE_SUBJECT && plant(test_case, fault->target, fault->steps, &faulty);
    json_auto_t *text = observe(fault->executor, planted ? &faulty : test_case);
    case_free(&faulty);
    fault->runs++;
    return g_strdup(json_string_value(text));
}

static bool differs(Fault *fault, const Case *test_case) {
    Case faulty = {0};
    bool planted = plant(test_case, fault->target, fault->steps, &faulty);
    g_autofree char *expected = planted ? run_side(fault, test_case, SIDE_ORACLE) : NULL;
    g_autofree char *actual =
        expected && !strstr(expected, "link fails") ? run_side(fault, &faulty, SIDE_ORACLE) : NULL;
    case_free(&faulty);
    return actual && !g_str_equal(expected, actual);
}

static size_t first_with_bug(void *user, const Case *candidates, size_t count) {
    Fault *fault = user;
    for (size_t i = 0; i < count; i++) {
        if (!differs(fault, &candidates[i])) continue;
        json_auto_t *answer = explain_difference(&candidates[i], &(ProbeRunner){fault, run_side});
        if (g_str_equal(json_text(answer, "cause"), fault->cause)) return i;
    }
    return count;
}

static void report(Fault *fault, const char *name, uint64_t seed, const Case *test_case) {
    ProbeRunner prober = {fault, run_side};
    json_t *answer = explain_difference(test_case, &prober);
    fault->cause = json_text(answer, "cause");
    fault->runs = 0;
    ReduceResult result =
        reduce_case(test_case, &(ReduceOptions){.user = fault, .first_with_bug = first_with_bug, .prober = prober});
    g_autofree char *listing = case_listing(&result.best);
    print_line(json_pack("{ss sI so sI sI sI sI sb ss}", "fault", name, "seed", (json_int_t)seed, "divergence", answer,
                         "before", (json_int_t)instruction_count(test_case), "after",
                         (json_int_t)instruction_count(&result.best), "candidates", (json_int_t)result.candidates,
                         "runs", (json_int_t)fault->runs, "differs", differs(fault, &result.best), "listing", listing));
    fflush(stdout);
    case_free(&result.best);
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    uint64_t first = strtoull(argv[1], NULL, 10);
    Executor executor = one_jvm_open("hotspot");
    for (int i = 3; i < argc; i++) {
        g_auto(GStrv) names = g_strsplit_set(argv[i], "=+", -1);
        Fault fault = {.executor = &executor, .target = opcode_named(names[0]), .steps = names + 1};
        for (uint64_t seed = first, wanted = strtoull(argv[2], NULL, 10); wanted && seed < first + MOST_SEEDS; seed++) {
            Case test_case = {0};
            if (gen_case(seed, &(GenOptions){0}, &test_case).kind == GEN_VALID && differs(&fault, &test_case)) {
                report(&fault, argv[i], seed, &test_case);
                wanted--;
            }
            case_free(&test_case);
        }
    }
    one_jvm_close(&executor);
    return 0;
}
