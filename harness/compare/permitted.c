#include "harness/compare/permitted.h"

#include "fuzz/model/symbol.h"
#include "harness/compare/accuracy.h"
#include "harness/compare/defects.h"
#include "harness/compare/locking.h"
#include "vm/classfile/opcodes.h"

enum { MAJOR_VERSION_AT = 6, FIRST_VERSION_WITH_TRANSITIVE_OVERRIDING = 51, FIRST_VERSION_WITH_FIXED_FINALS = 53 };

#define CONSTANT_BOOTSTRAP_START "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;"

typedef struct {
    const Jvm *jvm;
    const char *result;
    const char *error; /* the simple name of the first error of java.lang's in the result, or "" */
} Party;

struct Dispute {
    const Case *classes;
    const char *cause; /* as in a Hearing */
    Party one, other;
};

static bool raises(const Party *party, const char *error) { return g_str_equal(party->error, error); }

/* HotSpot takes a class's methods in the order of their names' addresses. */
static bool is_verification_order(const Dispute *dispute) {
    if (!*dispute->one.error || raises(&dispute->one, dispute->other.error)) return false;
    if (*dispute->other.error)
        return fails_verification_both_ways(dispute->classes, dispute->one.error, dispute->other.error);
    return !raises(&dispute->one, "VerifyError") && may_fail_over_before(dispute->classes, dispute->one.error);
}

static bool is_newer_version(const Dispute *dispute) {
    if (!raises(&dispute->one, "UnsupportedClassVersionError") || !dispute->one.jvm->newest_class_version) return false;
    unsigned older = dispute->one.jvm->newest_class_version;
    unsigned newer = dispute->other.jvm->newest_class_version;
    VEC_FOREACH (member, dispute->classes->classes) {
        unsigned version =
            member->bytes.length >= MAJOR_VERSION_AT + 2 ? read_u2(member->bytes.data + MAJOR_VERSION_AT) : 0;
        if (version > older && version <= newer) return true;
    }
    return false;
}

static bool is_failover(const Dispute *dispute) {
    return raises(&dispute->one, "VerifyError") && !raises(&dispute->other, "VerifyError") &&
           relies_on_failover(dispute->classes);
}

static bool is_verifiers_format_error(const ClassError *defect) {
    return g_str_has_suffix(defect->exception, "/ClassFormatError") && is_verifiers(defect);
}

static bool is_error_of_verification(const Dispute *dispute) {
    ClassError defect;
    return raises(&dispute->one, "ClassFormatError") && raises(&dispute->other, "VerifyError") &&
           first_defect(dispute->classes, is_verifiers_format_error, &defect);
}

/* Calls `test` on each method of each class that parses, until it holds. */
static bool any_method(const Case *classes, bool (*test)(const ClassFile *, const MethodInfo *, void *), void *user) {
    Arena arena = {0};
    bool found = false;
    VEC_FOREACH (member, classes->classes) {
        ClassError ignored;
        const ClassFile *file = found ? NULL : classfile_parse(&arena, member->bytes, 0, &ignored);
        for (size_t i = 0; file && !found && i < file->method_count; i++) found = test(file, &file->methods[i], user);
    }
    arena_free(&arena);
    return found;
}

static bool repeats_a_default(const ClassFile *file, const MethodInfo *method, void *seen) {
    if (!(file->access & ACC_INTERFACE) || method->access & (ACC_ABSTRACT | ACC_STATIC | ACC_PRIVATE)) return false;
    return !g_hash_table_add(seen, g_strconcat(method->name, method->descriptor, NULL));
}

static bool is_default_conflict(const Dispute *dispute) {
    if (!raises(&dispute->one, "AbstractMethodError") || !raises(&dispute->other, "IncompatibleClassChangeError")) {
        return false;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return any_method(dispute->classes, repeats_a_default, seen);
}

/* Moves on to the next instruction of the method, starting from a zeroed one. */
static bool next_instruction(const MethodInfo *method, Instruction *instruction) {
    uint32_t offset = instruction->offset + instruction->length;
    return method->code && offset < method->code->code.length &&
           decode_instruction(method->code->code, offset, instruction);
}

typedef struct {
    GHashTable *unbalanced; /* the names of such methods */
    const char *thrower;    /* as CLASS.METHOD */
    bool thrower_found;
} Locking;

static bool note_unbalanced(const ClassFile *file, const MethodInfo *method, void *names) {
    if (may_end_unbalanced(method)) g_hash_table_add(names, g_strdup(method->name));
    return false;
}

/* A JVM may have left the method by the time that it throws, so a caller counts too. */
static bool throws_for_imbalance(const ClassFile *file, const MethodInfo *method, void *user) {
    Locking *locking = user;
    g_autofree char *name = g_strdelimit(g_strconcat(file->name, ".", method->name, NULL), "/", '.');
    if (!g_str_equal(name, locking->thrower)) return false;
    locking->thrower_found = true;
    for (Instruction call = {0}; next_instruction(method, &call);) {
        if (call.opcode == OP_invokedynamic) return true;
        if (call.opcode < OP_invokevirtual || call.opcode > OP_invokeinterface ||
            !tag_is_member(pool_tag(file, call.index)))
            continue;
        MemberRef callee = pool_member(file, call.index);
        /* The JDK's frames are not named, and any but Object's may call back into the case. */
        const char *owner = pool_text(file, callee.owner);
        if (g_str_has_prefix(owner, "java/") && !g_str_equal(owner, "java/lang/Object")) return true;
        if (g_hash_table_contains(locking->unbalanced, callee.name)) return true;
    }
    return may_lock_unevenly(method);
}

/* Where the result names a method of the case as the thrower, the imbalance has to be there. */
static bool is_unstructured_locking(const Dispute *dispute) {
    if (!raises(&dispute->one, "IllegalMonitorStateException")) return false;
    g_autoptr(GHashTable) unbalanced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    any_method(dispute->classes, note_unbalanced, unbalanced);
    if (!g_hash_table_size(unbalanced)) return false;
    g_auto(GStrv) parts = g_regex_split_simple("^throws \\S+ at (\\S+):-?\\d+$", dispute->one.result, 0, 0);
    if (g_strv_length(parts) < 2) return true;
    Locking locking = {unbalanced, parts[1], false};
    return any_method(dispute->classes, throws_for_imbalance, &locking) || !locking.thrower_found;
}

static bool changes_a_final_field(const ClassFile *file, const MethodInfo *method, void *user) {
    for (Instruction put = {0}; next_instruction(method, &put);) {
        if ((put.opcode != OP_putstatic && put.opcode != OP_putfield) || pool_tag(file, put.index) != CONSTANT_Fieldref)
            continue;
        if (g_str_equal(method->name, put.opcode == OP_putstatic ? "<clinit>" : "<init>")) continue;
        MemberRef named = pool_member(file, put.index);
        for (const FieldInfo *field = file->fields; field < file->fields + file->field_count; field++) {
            if (field->access & ACC_FINAL && g_str_equal(field->name, named.name) &&
                g_str_equal(field->descriptor, named.descriptor)) {
                return file->major_version < FIRST_VERSION_WITH_FIXED_FINALS;
            }
        }
    }
    return false;
}

/* A stale value can lead to any value or exception, but not to an error of linking. */
static bool is_folded_final_field(const Dispute *dispute) {
    if (g_str_has_suffix(dispute->one.error, "Error") || g_str_has_suffix(dispute->other.error, "Error")) return false;
    return dispute->one.jvm->compiles && any_method(dispute->classes, changes_a_final_field, NULL);
}

static bool is_sound_with_jsr(const ClassFile *file, const MethodInfo *method, void *classes) {
    for (Instruction instruction = {0}; next_instruction(method, &instruction);) {
        ClassError ignored;
        if (instruction.general == OP_jsr) return !class_defect(classes, file->name, &ignored);
    }
    return false;
}

/* HotSpot rewrites subroutines after it has verified them, and gives up on a few. */
static bool is_refused_subroutine(const Dispute *dispute) {
    return raises(&dispute->one, "LinkageError") && !raises(&dispute->other, "VerifyError") &&
           any_method(dispute->classes, is_sound_with_jsr, (void *)dispute->classes);
}

/* A search for two methods of one name and type that are related in some way. */
typedef struct Namesakes {
    const Case *classes;
    bool (*are_related)(const struct Namesakes *pair);
    const ClassFile *files[2];
    const MethodInfo *methods[2];
} Namesakes;

static bool completes_pair(const ClassFile *file, const MethodInfo *method, void *user) {
    Namesakes *pair = user;
    pair->files[1] = file;
    pair->methods[1] = method;
    return g_str_equal(method->name, pair->methods[0]->name) && *method->name != '<' &&
           g_str_equal(method->descriptor, pair->methods[0]->descriptor) && pair->are_related(pair);
}

/* Only a method of a class that is neither public, protected nor static leads to a departure. */
static bool starts_pair(const ClassFile *file, const MethodInfo *method, void *user) {
    Namesakes *pair = user;
    pair->files[0] = file;
    pair->methods[0] = method;
    return !(file->access & ACC_INTERFACE) && !(method->access & (ACC_PUBLIC | ACC_PROTECTED | ACC_STATIC)) &&
           any_method(pair->classes, completes_pair, pair);
}

static bool has_namesakes(const Dispute *dispute, bool (*are_related)(const Namesakes *)) {
    return any_method(dispute->classes, starts_pair,
                      &(Namesakes){.classes = dispute->classes, .are_related = are_related});
}

static bool private_beside_interface(const Namesakes *pair) {
    return pair->methods[0]->access & ACC_PRIVATE && pair->files[1]->access & ACC_INTERFACE &&
           !(pair->methods[1]->access & (ACC_PRIVATE | ACC_STATIC));
}

static bool fails_to_select(const Party *party) {
    return raises(party, "AbstractMethodError") || raises(party, "IncompatibleClassChangeError");
}

static bool is_hidden_default(const Dispute *dispute) {
    return fails_to_select(&dispute->one) && has_namesakes(dispute, private_beside_interface);
}

static bool calls_private_above(const ClassFile *file, const MethodInfo *method, void *user) {
    const Namesakes *pair = user;
    if (g_str_equal(file->name, pair->files[0]->name)) return false;
    for (Instruction call = {0}; next_instruction(method, &call);) {
        if (call.opcode != OP_invokespecial || pool_tag(file, call.index) != CONSTANT_Methodref) continue;
        MemberRef named = pool_member(file, call.index);
        if (g_str_equal(named.name, pair->methods[0]->name) &&
            g_str_equal(named.descriptor, pair->methods[0]->descriptor))
            return true;
    }
    return false;
}

static bool private_under_super_call(const Namesakes *pair) {
    return private_beside_interface(pair) && any_method(pair->classes, calls_private_above, (void *)pair);
}

/* HotSpot adds a method that throws beside the private one, and the addresses of names decide which of the two it
 * finds. */
static bool is_private_super_call(const Dispute *dispute) {
    return fails_to_select(&dispute->one) && has_namesakes(dispute, private_under_super_call);
}

static bool share_package(const ClassFile *one, const ClassFile *other) {
    g_autofree char *package = g_path_get_dirname(one->name), *others = g_path_get_dirname(other->name);
    return g_str_equal(package, others);
}

static bool package_private_beside_open(const Namesakes *pair) {
    uint16_t narrow = pair->methods[0]->access, open = pair->methods[1]->access;
    return !(narrow & ACC_PRIVATE) && !(open & (ACC_PRIVATE | ACC_STATIC)) &&
           !share_package(pair->files[0], pair->files[1]) &&
           (pair->files[1]->major_version < FIRST_VERSION_WITH_TRANSITIVE_OVERRIDING ||
            (narrow & ACC_FINAL && open & ACC_ABSTRACT));
}

static bool is_narrowed_override(const Dispute *dispute) { return has_namesakes(dispute, package_private_beside_open); }

static bool calls_its_own_class(const ClassFile *file, const MethodInfo *method) {
    for (Instruction call = {0}; next_instruction(method, &call);) {
        if (call.opcode == OP_invokestatic && pool_tag(file, call.index) == CONSTANT_Methodref &&
            g_str_equal(pool_text(file, pool_member(file, call.index).owner), file->name))
            return true;
    }
    return false;
}

static bool may_reenter_constant(const ClassFile *file, const MethodInfo *method, void *user) {
    return g_str_has_prefix(method->descriptor, CONSTANT_BOOTSTRAP_START) && calls_its_own_class(file, method);
}

static bool is_reentered_constant(const Dispute *dispute) {
    return any_method(dispute->classes, may_reenter_constant, NULL);
}

static bool is_math_accuracy(const Dispute *dispute) {
    return dispute->cause && within_math_accuracy(dispute->cause, dispute->one.result, dispute->other.result);
}

/* docs/comparison.md gives the reason for each. */
static const PermittedRule rules[] = {
    {"verification-order", "JVMS 4.10", GROUND_CHOICE, false, is_verification_order},
    {"newer-version", "JVMS 4.1", GROUND_CHOICE, false, is_newer_version},
    {"changed-final-field", "JLS 17.5.3", GROUND_CHOICE, false, is_folded_final_field},
    {"math-accuracy", "java.lang.Math", GROUND_CHOICE, false, is_math_accuracy},
    {"version-50-failover", "JVMS 4.10", GROUND_CHOICE, true, is_failover},
    {"unstructured-locking", "JVMS 2.11.10", GROUND_CHOICE, true, is_unstructured_locking},
    {"refused-subroutine", "JVMS 4.10.2.5", GROUND_DEPARTURE, false, is_refused_subroutine},
    {"verification-error", "JVMS 5.4.1", GROUND_DEPARTURE, true, is_error_of_verification},
    {"default-conflict", "JVMS 6.5.invokeinterface", GROUND_DEPARTURE, true, is_default_conflict},
    {"hidden-default", "JVMS 5.4.6", GROUND_DEPARTURE, true, is_hidden_default},
    {"private-super-call", "JVMS 6.5.invokespecial", GROUND_DEPARTURE, false, is_private_super_call},
    {"narrowed-override", "JVMS 5.4.5", GROUND_DEPARTURE, true, is_narrowed_override},
    {"reentered-constant", "JVMS 5.4.3", GROUND_DEPARTURE, true, is_reentered_constant},
};

static char *error_in(const char *result) {
    g_autoptr(GRegex) regex = g_regex_new("\\bjava[./]lang[./](\\w+(?:Error|Exception))\\b", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, result, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

const PermittedRule *permitted_rule(const Hearing *hearing, const char *expected, const char *actual) {
    g_autofree char *expected_error = error_in(expected);
    g_autofree char *actual_error = error_in(actual);
    Party oracle = {hearing->oracle, expected, expected_error};
    Party subject = {hearing->subject, actual, actual_error};
    bool follows = hearing->strict || hearing->subject->kind == JVM_OWN;
    for (const PermittedRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (follows && rule->can_be_followed) continue;
        const Case *classes = hearing->trial->classes;
        if (rule->covers(&(Dispute){classes, hearing->cause, oracle, subject})) return rule;
        if (rule->ground == GROUND_CHOICE && rule->covers(&(Dispute){classes, hearing->cause, subject, oracle}))
            return rule;
    }
    return NULL;
}

const PermittedRule *permitted_rule_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (g_str_equal(rules[i].name, name)) return &rules[i];
    }
    return NULL;
}
