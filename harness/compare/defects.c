#include "harness/compare/defects.h"

#include "fuzz/model/outline.h"
#include "harness/compare/lineage.h"
#include "vm/flow/rules.h"

#include <glib.h>

enum { MAJOR_VERSION_AT = 6, FAILOVER_VERSION = 50, MORE_SLOTS = 256, FEW_CLASSES = 64 };

static bool is_sound(ClassPath *path, const char *name, ClassError *defect) {
    PathClass *klass = class_path_load(path, name, defect);
    return klass && class_path_link(klass, defect);
}

bool class_defect(const Case *classes, const char *name, ClassError *defect) {
    ClassPath path = class_path_of_case(classes);
    bool sound = is_sound(&path, name, defect);
    class_path_free(&path);
    return !sound;
}

/* Every class below it would climb the same supertypes again, so the search ends there. */
static bool is_too_deep(const ClassError *defect) { return g_strcmp0(defect->rule, "too_deep") == 0; }

GHashTable *classes_linked_with(const Case *classes, const char *name) {
    ClassPath path = class_path_of_case(classes);
    ClassError ignored;
    is_sound(&path, name, &ignored);
    GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_FOREACH (request, path.requests) g_hash_table_add(names, g_strdup(*request));
    class_path_free(&path);
    return names;
}

bool first_defect(const Case *classes, GHashTable *among, bool (*counts)(const ClassError *defect),
                  ClassError *defect) {
    ClassPath path = class_path_of_case(classes);
    bool found = false;
    for (size_t i = 0; i < classes->classes.count && !found; i++) {
        const char *name = classes->classes.items[i].name;
        if (!is_among(among, name) || is_sound(&path, name, defect)) continue;
        found = !counts || counts(defect);
        if (is_too_deep(defect)) break;
    }
    class_path_free(&path);
    return found;
}

bool is_verifiers(const ClassError *defect) {
    for (size_t i = 0; i < VERIFY_RULE_COUNT; i++) {
        if (g_strcmp0(verify_rules[i].name, defect->rule) == 0) return true;
    }
    return g_strcmp0(defect->rule, "arguments_fit_locals") == 0;
}

/* A class path does not judge whether a class may extend its supertypes. So a method whose verification loads another
 * class of the case is taken to be able to fail in the ways that this can. */
static bool method_may_fail_with(const Case *classes, const char *name, uint32_t index, const char *error_name) {
    ClassPath path = class_path_of_case(classes);
    ClassError defect;
    PathClass *klass = class_path_load(&path, name, &defect);
    size_t loaded = path.requests.count;
    bool may =
        !class_path_verify_method(klass, index, &defect) && g_str_equal(strrchr(defect.exception, '/') + 1, error_name);
    if (g_str_equal(error_name, "IncompatibleClassChangeError") || g_str_equal(error_name, "IllegalAccessError"))
        for (size_t i = loaded; i < path.requests.count; i++) may |= case_find(classes, path.requests.items[i]) != NULL;
    class_path_free(&path);
    return may;
}

static bool has_two_such_methods(const Case *classes, const ClassFile *file, const char *first, const char *second) {
    unsigned firsts = 0, seconds = 0, either = 0;
    for (uint32_t i = 0; i < file->method_count; i++) {
        bool is_first = method_may_fail_with(classes, file->name, i, first);
        bool is_second = method_may_fail_with(classes, file->name, i, second);
        firsts += is_first;
        seconds += is_second;
        either += is_first || is_second;
    }
    return firsts && seconds && either > 1;
}

bool fails_verification_both_ways(const Case *classes, GHashTable *among, const char *first, const char *second) {
    ClassPath path = class_path_of_case(classes);
    bool found = false;
    VEC_FOREACH (member, classes->classes) {
        if (!is_among(among, member->name)) continue;
        ClassError defect;
        PathClass *klass = class_path_load(&path, member->name, &defect);
        if (!klass && is_too_deep(&defect)) break;
        /* Each look at a method costs as much as the case is large, so a large one has only its refused classes tried.
         */
        if (klass && classes->classes.count > FEW_CLASSES && class_path_link(klass, &defect)) continue;
        found = klass && has_two_such_methods(classes, class_path_file(klass), first, second);
        if (found) break;
    }
    class_path_free(&path);
    return found;
}

static void put_u2(const uint8_t *at, unsigned value) {
    uint16_t big_endian = GUINT16_TO_BE(MIN(value, UINT16_MAX));
    memcpy((uint8_t *)at, &big_endian, sizeof big_endian);
}

/* Edits the class in place. `offset` is the limit's, in the body of a Code attribute. */
static void raise_limit(Bytes bytes, size_t offset) {
    Arena arena = {0};
    Outline outline = outline_class(&arena, bytes);
    VEC_FOREACH (method, outline.methods.parts) {
        VEC_FOREACH (attribute, method->attributes.parts) {
            const uint8_t *limit = bytes.data + attribute->start + ATTRIBUTE_HEADER_SIZE + offset;
            if (attribute->is_code) put_u2(limit, read_u2(limit) + MORE_SLOTS);
        }
    }
    arena_free(&arena);
}

const char *limit_at_fault(const Case *classes, const char *name) {
    static const char *const limits[] = {"max_stack", "max_locals"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        Case raised = case_copy(classes);
        VEC_FOREACH (member, raised.classes) raise_limit(member->bytes, 2 * i);
        ClassError ignored;
        bool cured = !class_defect(&raised, name, &ignored);
        case_free(&raised);
        if (cured) return limits[i];
    }
    return NULL;
}

typedef struct {
    const char *of_checking, *of_inference;
} Race;

/* Whether a class of version 50 passes the test, which also gets the case with that class unable to fail over. */
static bool any_failover_class(const Case *classes, GHashTable *among, const Race *race,
                               bool (*test)(const Case *classes, const Case *newer, const char *name,
                                            const Race *race)) {
    Case newer = case_copy(classes);
    bool found = false;
    VEC_FOREACH (member, newer.classes) {
        const uint8_t *version = member->bytes.data + MAJOR_VERSION_AT;
        if (found || member->bytes.length < MAJOR_VERSION_AT + 2 || read_u2(version) != FAILOVER_VERSION) continue;
        put_u2(version, FAILOVER_VERSION + 1);
        found = is_among(among, member->name) && test(classes, &newer, member->name, race);
    }
    case_free(&newer);
    return found;
}

static bool needs_failover(const Case *classes, const Case *newer, const char *name, const Race *race) {
    ClassError defect;
    return class_defect(newer, name, &defect) && is_verifiers(&defect) && !class_defect(classes, name, &defect);
}

bool relies_on_failover(const Case *classes, GHashTable *among) {
    return any_failover_class(classes, among, NULL, needs_failover);
}

/* `error` is a simple name, or "" for none. */
static bool inference_gives(const Case *classes, const char *name, const char *error) {
    Case older = case_copy(classes);
    put_u2(case_find(&older, name)->bytes.data + MAJOR_VERSION_AT, FAILOVER_VERSION - 1);
    ClassError defect;
    bool gives = g_str_equal(class_defect(&older, name, &defect) ? strrchr(defect.exception, '/') + 1 : "", error);
    case_free(&older);
    return gives;
}

static bool races_failover(const Case *classes, const Case *newer, const char *name, const Race *race) {
    ClassPath path = class_path_of_case(newer);
    ClassError defect;
    PathClass *klass = class_path_load(&path, name, &defect);
    bool races = klass && has_two_such_methods(newer, class_path_file(klass), race->of_checking, "VerifyError");
    class_path_free(&path);
    return races && inference_gives(classes, name, race->of_inference);
}

bool may_fail_over_before(const Case *classes, GHashTable *among, const char *error, const char *other) {
    return any_failover_class(classes, among, &(Race){error, other}, races_failover);
}
