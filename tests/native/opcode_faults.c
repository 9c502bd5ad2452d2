/* Prints, for each fault, how many generated cases it takes to show, or "never". The fault is planted in the case, so
 * that one HotSpot serves for them all.
 *
 * Usage: opcode_faults FIRST_SEED MOST_CASES OPCODE=STEP[+STEP...]... */
#include "fuzz/gen/generate.h"
#include "tests/native/one_jvm.h"
#include "tests/native/plant.h"

#include <inttypes.h>

static bool shows(Executor *executor, uint64_t seed, Opcode target, char **steps) {
    Case sound = {0}, faulty = {0};
    bool differs = false;
    if (gen_case(seed, &(GenOptions){0}, &sound).kind == GEN_VALID && plant(&sound, target, steps, &faulty)) {
        json_auto_t *expected = observe(executor, &sound);
        if (!json_is_string(expected)) fatal("the case of seed %" PRIu64 " does not end", seed);
        json_auto_t *actual = observe(executor, &faulty);
        if (json_is_string(actual) && strstr(json_string_value(actual), "VerifyError"))
            fatal("the steps for %s do not verify", opcode_table[target].name);
        differs = !json_equal(expected, actual);
    }
    case_free(&sound);
    case_free(&faulty);
    return differs;
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    uint64_t first = strtoull(argv[1], NULL, 10), most = strtoull(argv[2], NULL, 10);
    Executor executor = one_jvm_open("hotspot");
    for (int i = 3; i < argc; i++) {
        g_auto(GStrv) names = g_strsplit_set(argv[i], "=+", -1);
        uint64_t count = 0;
        while (count < most && !shows(&executor, first + count, opcode_named(names[0]), names + 1)) count++;
        if (count < most)
            printf("%" PRIu64 " %s\n", count + 1, argv[i]);
        else
            printf("never %s\n", argv[i]);
    }
    one_jvm_close(&executor);
    return 0;
}
