#include "harness/compare/selection.h"

#include "harness/cli/printed.h"
#include "harness/compare/lineage.h"
#include "harness/explain/explain.h"
#include "vm/classfile/print.h"

enum { FIRST_VERSION_WITH_TRANSITIVE_OVERRIDING = 51 };

typedef struct {
    const Scope *scope;
    CallShape shape;
    const char *result, *error;
    ClassPath path;
} Question;

/* The methods of one name and type that a class and its supertypes declare. */
typedef struct {
    VEC(CaseMethod) of_classes;    /* from the class upwards */
    VEC(CaseMethod) of_interfaces; /* neither private nor static */
} Namesakes;

static void namesakes_clear(Namesakes *namesakes) {
    VEC_FREE(namesakes->of_classes);
    VEC_FREE(namesakes->of_interfaces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Namesakes, namesakes_clear)

static bool has(const CaseMethod *each, uint16_t flags) { return each->method->access & flags; }
static bool is_inherited(const CaseMethod *each) { return !has(each, ACC_PRIVATE | ACC_STATIC); }
static bool is_package_private(const CaseMethod *each) {
    return is_inherited(each) && !has(each, ACC_PUBLIC | ACC_PROTECTED);
}

static bool share_package(const CaseMethod *one, const CaseMethod *other) {
    g_autofree char *package = g_path_get_dirname(one->file->name), *others = g_path_get_dirname(other->file->name);
    return g_str_equal(package, others);
}

static Namesakes namesakes_of(ClassPath *path, const char *name, const Use *call) {
    Namesakes found = {0};
    g_autoptr(GPtrArray) types = lineage_of(path, name);
    for (unsigned i = 0; i < types->len; i++) {
        const ClassFile *file = types->pdata[i];
        for (const MethodInfo *method = file->methods; method < file->methods + file->method_count; method++) {
            CaseMethod each = {file, method};
            if (!g_str_equal(method->name, call->name) || !g_str_equal(method->descriptor, call->descriptor)) continue;
            if (!(file->access & ACC_INTERFACE)) VEC_PUSH(found.of_classes, each);
            if (file->access & ACC_INTERFACE && is_inherited(&each)) VEC_PUSH(found.of_interfaces, each);
        }
    }
    return found;
}

/* The lowest method of a class that can override the resolved one, also through others (JVMS 5.4.5). `resolved` is one
 * of `of_classes`, or NULL for an interface's. */
static const CaseMethod *find_overrider(const Namesakes *namesakes, const CaseMethod *resolved) {
    const CaseMethod *all = namesakes->of_classes.items, *lowest = resolved;
    if (resolved && !is_inherited(resolved)) return resolved;
    bool is_open = !resolved || !is_package_private(resolved);
    for (size_t i = resolved ? (size_t)(resolved - all) : namesakes->of_classes.count; i-- > 0;) {
        if (!is_inherited(&all[i]) || !(is_open || share_package(&all[i], resolved))) continue;
        lowest = &all[i];
        is_open |= !is_package_private(lowest);
    }
    return lowest;
}

/* Counts the maximally specific methods that are not abstract (JVMS 5.4.3.3), and gives one of them. */
static unsigned find_defaults(ClassPath *path, const Namesakes *namesakes, const CaseMethod **found) {
    unsigned count = 0;
    VEC_FOREACH (each, namesakes->of_interfaces) {
        bool counts = !has(each, ACC_ABSTRACT);
        VEC_FOREACH (other, namesakes->of_interfaces)
            counts = counts && (other == each || !descends_from(path, other->file->name, each->file->name));
        if (counts) *found = each;
        count += counts;
    }
    return count;
}

static bool has_private(const Namesakes *namesakes, const ClassFile *except) {
    VEC_FOREACH (each, namesakes->of_classes) {
        if (has(each, ACC_PRIVATE) && !has(each, ACC_STATIC) && !g_str_equal(each->file->name, except->name))
            return namesakes->of_interfaces.count > 0;
    }
    return false;
}

static bool has_uninherited(const Namesakes *namesakes) {
    VEC_FOREACH (each, namesakes->of_classes) {
        if (!is_inherited(each)) return namesakes->of_interfaces.count > 0;
    }
    return false;
}

static bool has_two_statics(const Namesakes *namesakes) {
    for (size_t i = 1; i < namesakes->of_classes.count; i++) {
        const CaseMethod *upper = &namesakes->of_classes.items[i], *lower = upper - 1;
        if (has(lower, ACC_STATIC) && has(upper, ACC_STATIC) && g_str_equal(lower->file->super_name, upper->file->name))
            return namesakes->of_interfaces.count > 0;
    }
    return false;
}

/* docs/linking.md has the two departures. */
static bool crosses_packages(const Namesakes *namesakes) {
    VEC_FOREACH (narrow, namesakes->of_classes) {
        VEC_FOREACH (other, namesakes->of_classes) {
            if (!is_package_private(narrow) || !is_inherited(other) || share_package(narrow, other)) continue;
            if (other->file->major_version < FIRST_VERSION_WITH_TRANSITIVE_OVERRIDING) return true;
            if (has(narrow, ACC_FINAL) && has(other, ACC_ABSTRACT)) return true;
        }
    }
    return false;
}

static bool is_run(const Question *question, const CaseMethod *selected) {
    if (!selected || has(selected, ACC_ABSTRACT)) return g_str_equal(question->error, "AbstractMethodError");
    if (has(selected, ACC_NATIVE)) return g_str_equal(question->error, "UnsatisfiedLinkError");
    if (question->scope->extent != SCOPE_INSTRUCTION) return !g_str_has_suffix(question->error, "Error");
    g_autofree char *name = g_strconcat(GOES_ON_IN, selected->file->name, ".", selected->method->name, NULL);
    g_autofree char *start = PRINTED(out, print_text(out, name));
    return g_str_has_prefix(question->result, start) && question->result[strlen(start)] == '(';
}

/* The first that the named class has or inherits from a class (JVMS 5.4.3.3). */
static const CaseMethod *find_resolved(Question *question, const Namesakes *namesakes, const Use *call) {
    if (call->opcode == OP_invokeinterface) return NULL;
    VEC_FOREACH (each, namesakes->of_classes) {
        if (descends_from(&question->path, call->owner, each->file->name)) return each;
    }
    return NULL;
}

static bool call_explains(Question *question, const char *receiver, const Use *call) {
    g_auto(Namesakes) namesakes = namesakes_of(&question->path, receiver, call);
    if (question->shape == CALL_PAST_A_NAMESAKE && !has_uninherited(&namesakes)) return false;
    if (question->shape == CALL_PAST_TWO_STATICS &&
        (call->opcode != OP_invokeinterface || !has_two_statics(&namesakes)))
        return false;
    if (question->shape == CALL_ACROSS_PACKAGES && !crosses_packages(&namesakes)) return false;
    const CaseMethod *resolved = find_resolved(question, &namesakes, call);
    const CaseMethod *selected = find_overrider(&namesakes, resolved);
    bool clash = !selected && find_defaults(&question->path, &namesakes, &selected) > 1;
    if (question->shape == CALL_CLASHING_DEFAULTS && (!clash || call->opcode != OP_invokeinterface)) return false;
    if (clash) return g_str_equal(question->error, "IncompatibleClassChangeError");
    bool is_refused = g_str_equal(question->error, "IllegalAccessError");
    if (call->opcode == OP_invokeinterface && selected && !has(selected, ACC_PUBLIC)) return is_refused;
    /* A nestmate may call it, and no other class. */
    if (is_refused && resolved && has(resolved, ACC_PRIVATE)) return true;
    return is_run(question, selected);
}

/* A handle or a Method that the instruction was given may stand for any method of the type. */
static bool indirect_call_explains(Question *question, const char *receiver, const ClassFile *type) {
    for (const MethodInfo *method = type->methods; method < type->methods + type->method_count; method++) {
        Use call = {NULL, type->access & ACC_INTERFACE ? OP_invokeinterface : OP_invokevirtual, type->name,
                    method->name, method->descriptor};
        if (!(method->access & ACC_STATIC) && *method->name != '<' && call_explains(question, receiver, &call))
            return true;
    }
    return false;
}

/* `calls` has an array of the scope's virtual and interface calls for each class that they name. */
static bool receiver_explains(Question *question, const char *receiver, GHashTable *calls) {
    g_autoptr(GPtrArray) types = lineage_of(&question->path, receiver);
    for (unsigned i = 0; i < types->len; i++) {
        const ClassFile *type = types->pdata[i];
        if (question->scope->is_indirect && indirect_call_explains(question, receiver, type)) return true;
        GPtrArray *named = g_hash_table_lookup(calls, type->name);
        for (unsigned j = 0; named && j < named->len; j++) {
            if (call_explains(question, receiver, named->pdata[j])) return true;
        }
    }
    return false;
}

static bool any_call_explains(Question *question) {
    g_autoptr(GHashTable) calls =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_FOREACH (use, question->scope->uses) {
        if (use->opcode != OP_invokevirtual && use->opcode != OP_invokeinterface) continue;
        if (!g_hash_table_add(seen, g_strdup_printf("%d;%s;%s%s", use->opcode, use->owner, use->name, use->descriptor)))
            continue;
        if (!g_hash_table_contains(calls, use->owner))
            g_hash_table_insert(calls, (void *)use->owner, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(calls, use->owner), use);
    }
    GHashTableIter receivers;
    g_hash_table_iter_init(&receivers, question->scope->receivers);
    for (void *name; g_hash_table_iter_next(&receivers, &name, NULL);) {
        if (receiver_explains(question, name, calls)) return true;
    }
    return false;
}

bool calls_super_past_a_private(const Scope *scope) {
    ClassPath path = class_path_of_case(scope->classes);
    bool found = false;
    VEC_FOREACH (use, scope->uses) {
        if (found || use->opcode != OP_invokespecial || *use->name == '<') continue;
        g_auto(Namesakes) namesakes = namesakes_of(&path, use->from->name, use);
        found = has_private(&namesakes, use->from);
    }
    class_path_free(&path);
    return found;
}

bool selects_by_the_specification(const Scope *scope, CallShape shape, const char *result, const char *error) {
    Question question = {scope, shape, result, error, class_path_of_case(scope->classes)};
    bool found = any_call_explains(&question);
    class_path_free(&question.path);
    return found;
}
