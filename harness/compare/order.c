#include "harness/compare/order.h"

#include "harness/compare/defects.h"
#include "harness/compare/lineage.h"

enum { FEW_CLASSES = 64 };

/* A *cause* is one method under one verifier, or the success of type inference. */
typedef struct {
    const Case *classes;
    const ClassFile *file;
    const char *first, *second;
    unsigned causes_of_first, causes_of_second, causes_of_either;
    bool fails_over;
} Race;

typedef struct {
    const char *error; /* or NULL */
    const VerifyRuleInfo *rule;
    bool loads_from_case;
} Attempt;

static Attempt attempt(const Race *race, uint32_t index, FlowMode mode) {
    ClassPath path = class_path_of_case(race->classes);
    ClassError defect;
    PathClass *klass = class_path_load(&path, race->file->name, &defect);
    size_t loaded = path.requests.count;
    Attempt result = {0};
    if (!class_path_verify_method(klass, index, mode, &defect))
        result = (Attempt){.error = strrchr(defect.exception, '/') + 1, .rule = broken_verify_rule(&defect)};
    for (size_t i = loaded; i < path.requests.count; i++)
        result.loads_from_case |= case_find(race->classes, path.requests.items[i]) != NULL;
    class_path_free(&path);
    return result;
}

/* A class path does not judge whether a class may extend its supertypes. So a method whose verification loads another
 * class of the case is taken to be able to fail in the ways that this can. */
static bool may_give(const Attempt *cause, const char *result) {
    bool is_of_deriving =
        g_str_equal(result, "IncompatibleClassChangeError") || g_str_equal(result, "IllegalAccessError");
    return g_strcmp0(cause->error, result) == 0 || (is_of_deriving && cause->loads_from_case);
}

static void count_cause(Race *race, const Attempt *cause) {
    bool gives_first = may_give(cause, race->first), gives_second = may_give(cause, race->second);
    race->causes_of_first += gives_first;
    race->causes_of_second += gives_second;
    race->causes_of_either += gives_first || gives_second;
}

static void run_verifier(Race *race, FlowMode mode) {
    bool has_second_chance = mode == FLOW_CHECKING && race->file->major_version == FAILOVER_VERSION;
    bool may_pass = mode == FLOW_INFERRING;
    Attempt success = {.error = ""};
    for (uint32_t i = 0; i < race->file->method_count; i++) {
        Attempt cause = attempt(race, i, mode);
        /* HotSpot finds this defect after all the methods have passed. */
        if (cause.rule == &verify_rules[VERIFY_subroutine_at_end]) {
            success.error = g_steal_pointer(&cause.error);
        } else if (has_second_chance && cause.rule && cause.rule->fails_over) {
            race->fails_over = true;
            cause.error = NULL;
        }
        may_pass &= !cause.error;
        count_cause(race, &cause);
    }
    if (may_pass && race->fails_over) count_cause(race, &success);
}

static bool may_go_both_ways(Race race) {
    bool is_checked = race.file->major_version >= FAILOVER_VERSION;
    if (is_checked) run_verifier(&race, FLOW_CHECKING);
    if (!is_checked || race.fails_over) run_verifier(&race, FLOW_INFERRING);
    return race.causes_of_first && race.causes_of_second && race.causes_of_either > 1;
}

bool depends_on_method_order(const Case *classes, GHashTable *among, const char *first, const char *second) {
    ClassPath path = class_path_of_case(classes);
    bool found = false;
    VEC_FOREACH (member, classes->classes) {
        if (!is_among(among, member->name)) continue;
        ClassError defect;
        PathClass *klass = class_path_load(&path, member->name, &defect);
        if (!klass && is_too_deep(&defect)) break;
        if (!klass) continue;
        const ClassFile *file = class_path_file(klass);
        /* Each look at a method costs as much as the case is large, so a large one has its sound classes left out. */
        bool is_costly = classes->classes.count > FEW_CLASSES && file->major_version != FAILOVER_VERSION;
        if (is_costly && class_path_link(klass, &defect)) continue;
        found = may_go_both_ways((Race){.classes = classes, .file = file, .first = first, .second = second});
        if (found) break;
    }
    class_path_free(&path);
    return found;
}
