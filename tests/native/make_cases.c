/* make_cases FIRST COUNT: for each of these seeds, makes a case as a campaign does, and changes it as an engine would.
 * Prints the seed and the hash of the case after each stage. No JVM runs. */
#include "fuzz/gen/census.h"
#include "fuzz/model/pack.h"
#include "fuzz/mutate/contain.h"
#include "fuzz/mutate/input.h"
#include "fuzz/mutate/mix.h"

#include <inttypes.h>
#include <stdio.h>

enum { MUTATIONS = 4 };

static void print_hash(const Case *test_case) { printf(" %016" PRIx64, case_hash(test_case)); }

/* Rare features get their turn through `with`. */
static GenOptions options_for(uint64_t seed) {
    FeatureSet feature = FEATURE_BIT(seed / 8 % FEATURE_COUNT);
    switch (seed % 8) {
    case 0:
    case 1: return (GenOptions){.with = feature};
    case 2: return (GenOptions){.with = FEATURE_BIT(FEATURE_IDIOMS), .hot_loops = true};
    case 3: return (GenOptions){.without = feature};
    default: return (GenOptions){0};
    }
}

static void count_instructions(const Case *valid) {
    CensusCase copy;
    if (!census_prepare(valid, &copy)) return;
    print_hash(&copy.classes);
    case_free(&copy.classes);
}

static void pass_through_engine(Case *test_case) {
    Output packed = {0};
    case_pack(test_case, &packed);
    case_free(test_case);
    input_read((Bytes){packed.items, packed.count}, test_case);
    VEC_FREE(packed);
}

/* The donors are the mutant before, which need not be valid. */
static Case make_mutant(uint64_t seed, const Case *donors) {
    MutateOptions options = {.generator = options_for(seed), .donors = seed % 8 == 4 ? donors : NULL};
    Random random = {seed};
    Case test_case = {0};
    if (mix_case(seed, &options, &test_case).kind == GEN_VALID && seed % 8 == 5) count_instructions(&test_case);
    print_hash(&test_case);
    options.donors = donors;
    add_breach(&test_case, &random, &options);
    splice_case(&test_case, &random, &options);
    for (int i = 0; i < MUTATIONS; i++) mutate_case(&test_case, &random, &options);
    print_hash(&test_case);
    pass_through_engine(&test_case);
    trim_case(&test_case, (size_t)random_below(&random, 16));
    if (case_contain(&test_case)) print_hash(&test_case);
    return test_case;
}

int main(int argc, char **argv) {
    if (argc != 3) fatal("usage: make_cases FIRST COUNT");
    Case donors = {0};
    for (uint64_t seed = strtoumax(argv[1], NULL, 10), end = seed + strtoumax(argv[2], NULL, 10); seed < end; seed++) {
        printf("%" PRIu64, seed);
        fflush(stdout);
        Case mutant = make_mutant(seed, &donors);
        case_free(&donors);
        donors = mutant;
        putchar('\n');
    }
    case_free(&donors);
    return 0;
}
