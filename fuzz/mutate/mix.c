#include "fuzz/mutate/mix.h"

#include "fuzz/mutate/contain.h"

enum { BREACH_PERCENT = 15, MUTANT_PERCENT = 10, DONATED_PERCENT = 60, ATTEMPTS = 8 };

/* Returns the name of the last change, or NULL if it leaves the case as it was. */
static const char *mutate_safely(Case *test_case, Random *random, const MutateOptions *options) {
    Case mutant = case_copy(test_case);
    const char *change = NULL;
    for (int left = random_between(random, 1, 3), i = 0; left > 0 && i < ATTEMPTS; i++) {
        const char *made = mutate_case(&mutant, random, options);
        if (!made) continue;
        change = made;
        left--;
    }
    if (change && !case_contain(&mutant)) change = NULL;
    case_free(change ? test_case : &mutant);
    if (change) *test_case = mutant;
    return change;
}

static bool take_real_code(Case *out, Random *random, const MutateOptions *options) {
    for (int i = 0; i < ATTEMPTS; i++) {
        if (case_from_donors(out, random, options) && case_contain(out)) return true;
        case_free(out);
    }
    return false;
}

GenInfo mix_case(uint64_t seed, const MutateOptions *options, Case *out) {
    Random random = {~seed};
    random.state = random_bits(&random);
    bool has_all_features = !options->generator.without;
    if (has_all_features && has_donors(options) && random_percent(&random, DONATED_PERCENT) &&
        take_real_code(out, &random, options)) {
        const char *change = random_percent(&random, 75) ? mutate_safely(out, &random, options) : NULL;
        return (GenInfo){.kind = GEN_MUTANT, .change = change ? change : "transplant"};
    }
    GenInfo info = gen_case(seed, &options->generator, out);
    if (info.kind != GEN_VALID) return info;
    int choice = random_below(&random, 100);
    if (choice < MUTANT_PERCENT && (info.change = mutate_safely(out, &random, options))) info.kind = GEN_MUTANT;
    if (choice < 100 - BREACH_PERCENT || !has_all_features) return info;
    info.kind = GEN_BROKEN_RULE;
    info.change = add_breach(out, &random, options);
    return info;
}
