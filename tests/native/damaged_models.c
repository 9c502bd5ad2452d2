/* Gives the model's fuzz target the classes of seeded cases, as they are and with more and more damaged bytes. Prints
 * how many inputs there were, and how many of them had a model.
 *
 * Usage: damaged_models FIRST_SEED COUNT */
#include "fuzz/mutate/mix.h"
#include "fuzz/mutate/raw.h"
#include "fuzz/targets/model.c" // NOLINT(bugprone-suspicious-include)

#include <stdio.h>

enum { CHAINS = 4, DEPTH = 3 };

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    size_t inputs = 0, models = 0;
    Output file = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        Random random = {seed};
        Case test_case = {0};
        mix_case(seed, &(MutateOptions){0}, &test_case);
        Bytes bytes = RANDOM_ITEM(&random, test_case.classes).bytes;
        for (int step = 0; step <= CHAINS * DEPTH; step++, inputs++) {
            if (step % DEPTH == 0) {
                file.count = 0;
                put_bytes(&file, bytes.data, bytes.length);
            }
            if (step) mutate_bytes(&file, &random);
            LLVMFuzzerTestOneInput(file.items, file.count);
            models += model_read_class(&test_case.arena, (Bytes){file.items, file.count}) != NULL;
        }
        case_free(&test_case);
    }
    VEC_FREE(file);
    printf("%zu %zu\n", inputs, models);
    return 0;
}
