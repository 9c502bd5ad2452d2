/* breaches JVM SEEDS: makes every breach and its twin from that many seeds, and prints a line of JSON for each with
 * what the table expects, the rule that our parser or verifier names, and the JVM's observation.
 * Without arguments it lists the rules. */
#include "fuzz/class_path.h"
#include "fuzz/mutate/breach/breach.h"
#include "tests/native/one_jvm.h"

static const char *named_rule(ClassPath *jdk, const Case *test_case) {
    ClassPath path = {.parent = jdk};
    VEC_FOREACH (member, test_case->classes) class_path_add(&path, member->name, member->bytes);
    ClassError error = {0};
    PathClass *klass = class_path_load(&path, BREACH_CLASS, &error);
    bool valid = klass && class_path_link(klass, &error);
    class_path_free(&path);
    return valid ? NULL : error.rule;
}

static void report(Executor *executor, ClassPath *jdk, size_t index, int seed, bool broken) {
    static const char *const phases[] = {"define", "link", "initialise", "run"};
    RuleInfo rule = rule_info(breach_at(index)->rule);
    Case test_case = {0};
    breach_apply(breach_at(index), broken, 0, &(Random){index << 32 | seed}, &test_case);
    print_line(json_pack("{ss si si sb ss ss ss? so}", "rule", rule.id, "breach", (int)index, "seed", seed, "broken",
                         broken, "phase", phases[rule.phase], "exception", rule.exception, "named",
                         named_rule(jdk, &test_case), "observed", observe(executor, &test_case)));
    case_free(&test_case);
}

int main(int argc, char **argv) {
    if (argc < 3) {
        for (int rule = 0; rule < RULE_COUNT; rule++) puts(rule_info(rule).id);
        return 0;
    }
    Executor executor = one_jvm_open(argv[1]);
    ClassPath jdk = class_path_of_jdk();
    int seeds = (int)strtol(argv[2], NULL, 10);
    for (size_t index = 0; index < breach_count(); index++)
        for (int i = 0; i < 2 * seeds; i++) report(&executor, &jdk, index, i / 2, i % 2);
    one_jvm_close(&executor);
    return 0;
}
