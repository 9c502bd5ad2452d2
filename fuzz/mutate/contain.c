#include "fuzz/mutate/contain.h"

#include "fuzz/class_path.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "fuzz/mutate/fuel.h"
#include "fuzz/mutate/harmless.h"
#include "fuzz/mutate/reach.h"

#include <glib.h>

enum { MOST_CLASSES = 64 };

static bool is_refused(const Case *test_case, const char *name) {
    static GMutex lock;
    static ClassPath jdk;
    g_mutex_lock(&lock);
    if (!jdk.image) jdk = class_path_of_jdk();
    ClassPath path = {.parent = &jdk};
    VEC_FOREACH (member, test_case->classes) class_path_add(&path, member->name, member->bytes);
    ClassError error;
    PathClass *klass = class_path_load(&path, name, &error);
    bool refused = !klass || !class_path_link(klass, &error);
    class_path_free(&path);
    g_mutex_unlock(&lock);
    return refused;
}

static bool is_opaque(const ClassModel *klass) {
    VEC_FOREACH (method, klass->methods) {
        if (!(*method)->code) continue;
        VEC_FOREACH (insn, (*method)->code->insns)
            if (insn->opcode == PSEUDO_BYTE) return true;
    }
    return klass->verbatim.data != NULL;
}

static bool has_own_names(const Case *test_case) {
    if (test_case->classes.count > MOST_CLASSES) return false;
    VEC_FOREACH (member, test_case->classes)
        if (!is_case_class(member->name) || case_find(test_case, member->name) != member) return false;
    return test_case->classes.count > 0;
}

static bool rewrite(Case *test_case, CaseClass *member, ClassModel *klass) {
    Case written = {0};
    bool is_written = model_write(&(CaseModel){{&klass, 1, 1}}, NULL, &written, NULL);
    if (is_written) {
        Bytes file = written.classes.items[0].bytes;
        member->bytes = (Bytes){arena_copy(&test_case->arena, file.data, file.length), file.length};
    }
    case_free(&written);
    return is_written;
}

static bool contain_class(Arena *arena, Case *test_case, CaseClass *member, bool *uses_fuel) {
    if (recall_harmless(member->bytes, uses_fuel)) return true;
    ClassModel *klass = model_read_entry(arena, member);
    if (is_opaque(klass)) return is_refused(test_case, member->name);
    if (!class_keeps_reach(klass)) return false;
    bool changed = false;
    VEC_FOREACH (method, klass->methods) {
        if (!(*method)->code) continue;
        changed |= fuel_code(arena, (*method)->code);
        *uses_fuel = *uses_fuel || code_uses_fuel((*method)->code);
    }
    if (changed && !rewrite(test_case, member, klass)) return false;
    remember_harmless(member->bytes, *uses_fuel);
    return true;
}

bool case_contain(Case *test_case) {
    LIST_KEEP(member, test_case->classes, !g_str_equal(member->name, FUEL_CLASS));
    if (!has_own_names(test_case)) return false;
    Arena arena = {0};
    bool contained = true, needs_fuel = false;
    for (size_t i = 0; contained && i < test_case->classes.count; i++) {
        bool uses_fuel = false;
        contained = contain_class(&arena, test_case, &test_case->classes.items[i], &uses_fuel);
        needs_fuel |= uses_fuel;
    }
    if (needs_fuel) case_add(test_case, FUEL_CLASS, fuel_class());
    arena_free(&arena);
    return contained;
}
