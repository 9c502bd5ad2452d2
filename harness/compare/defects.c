#include "harness/compare/defects.h"

#include "fuzz/model/outline.h"
#include "harness/compare/lineage.h"

#include <glib.h>

enum { MAJOR_VERSION_AT = 6, MORE_SLOTS = 256 };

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

bool is_too_deep(const ClassError *defect) { return g_strcmp0(defect->rule, "too_deep") == 0; }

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

const VerifyRuleInfo *broken_verify_rule(const ClassError *defect) {
    for (size_t i = 0; i < VERIFY_RULE_COUNT; i++) {
        if (g_strcmp0(verify_rules[i].name, defect->rule) == 0) return &verify_rules[i];
    }
    return NULL;
}

bool is_verifiers(const ClassError *defect) {
    return broken_verify_rule(defect) || g_strcmp0(defect->rule, "arguments_fit_locals") == 0;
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

static bool needs_failover(const Case *classes, const Case *newer, const char *name) {
    ClassError defect;
    return class_defect(newer, name, &defect) && is_verifiers(&defect) && !class_defect(classes, name, &defect);
}

bool relies_on_failover(const Case *classes, GHashTable *among) {
    Case newer = case_copy(classes);
    bool found = false;
    VEC_FOREACH (member, newer.classes) {
        const uint8_t *version = member->bytes.data + MAJOR_VERSION_AT;
        if (found || member->bytes.length < MAJOR_VERSION_AT + 2 || read_u2(version) != FAILOVER_VERSION) continue;
        put_u2(version, FAILOVER_VERSION + 1);
        found = is_among(among, member->name) && needs_failover(classes, &newer, member->name);
    }
    case_free(&newer);
    return found;
}
