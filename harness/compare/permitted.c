#include "harness/compare/permitted.h"

#include "harness/compare/accuracy.h"
#include "harness/compare/defects.h"
#include "harness/compare/lineage.h"
#include "harness/compare/locking.h"
#include "harness/compare/order.h"
#include "harness/compare/selection.h"

enum { MAJOR_VERSION_AT = 6, FIRST_VERSION_WITH_FIXED_FINALS = 53 };

typedef struct {
    const Jvm *jvm;
    const char *result;
    const char *error; /* the simple name of the first error of java.lang's in the result, or "" */
} Party;

struct Dispute {
    const Case *classes;
    const Scope *scope;
    GHashTable *linked;       /* where a driver's step saw a class refused, classes_linked_with it; or NULL */
    const json_t *divergence; /* as in a Hearing */
    bool is_program;
    Party one, other;
};

static bool raises(const Party *party, const char *error) { return g_str_equal(party->error, error); }
static bool raises_an_error(const Party *party) { return g_str_has_suffix(party->error, "Error"); }

static bool refuses_class(const Party *party) {
    return g_str_has_prefix(party->result, "define fails ") || g_str_has_prefix(party->result, "link fails ");
}

/* A driver's case that differs in a call is run again with its classes only linked, so the call needs no excuse. */
static bool may_be_about_linking(const Dispute *dispute) { return dispute->linked || dispute->is_program; }

/* HotSpot takes a class's methods in the order of their names' addresses. */
static bool is_verification_order(const Dispute *dispute) {
    if (!raises_an_error(&dispute->one) || raises(&dispute->one, dispute->other.error)) return false;
    return depends_on_method_order(dispute->classes, dispute->linked, dispute->one.error, dispute->other.error);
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
           !refuses_class(&dispute->other) && may_be_about_linking(dispute) &&
           relies_on_failover(dispute->classes, dispute->linked);
}

static bool is_verifiers_format_error(const ClassError *defect) {
    return g_str_has_suffix(defect->exception, "/ClassFormatError") && is_verifiers(defect);
}

static bool is_error_of_verification(const Dispute *dispute) {
    ClassError defect;
    return raises(&dispute->one, "ClassFormatError") && raises(&dispute->other, "VerifyError") &&
           may_be_about_linking(dispute) &&
           first_defect(dispute->classes, dispute->linked, is_verifiers_format_error, &defect);
}

static bool refuses_for_subroutine(const Dispute *dispute) {
    return raises(&dispute->one, "LinkageError") && !raises(&dispute->other, "VerifyError") &&
           !refuses_class(&dispute->other) && may_be_about_linking(dispute);
}

static bool has_subroutine(const MethodInfo *method) {
    for (Instruction instruction = {0}; next_instruction(method, &instruction);) {
        if (instruction.general == OP_jsr) return true;
    }
    return false;
}

/* HotSpot rewrites subroutines after it has verified them, and gives up on a few. */
static bool is_refused_subroutine(const Dispute *dispute) {
    if (!refuses_for_subroutine(dispute)) return false;
    VEC_FOREACH (each, dispute->scope->all) {
        ClassError ignored;
        if (is_among(dispute->linked, each->file->name) && has_subroutine(each->method) &&
            !class_defect(dispute->classes, each->file->name, &ignored))
            return true;
    }
    return false;
}

static bool is_last_jsr(const ClassError *defect) { return g_strcmp0(defect->rule, "subroutine_at_end") == 0; }

static bool is_subroutine_at_end(const Dispute *dispute) {
    ClassError defect;
    return refuses_for_subroutine(dispute) && first_defect(dispute->classes, dispute->linked, is_last_jsr, &defect);
}

static bool is_unstructured_locking(const Dispute *dispute) {
    if (!raises(&dispute->one, "IllegalMonitorStateException")) return false;
    g_auto(GStrv) parts = g_regex_split_simple("^throws \\S+ at (\\S+):-?\\d+$", dispute->one.result, 0, 0);
    return may_throw_for_imbalance(dispute->scope, g_strv_length(parts) < 2 ? NULL : parts[1]);
}

/* Any line that a program prints would pass for a departure that shows in values. */
static bool is_pinned_down(const Dispute *dispute) { return dispute->scope->extent != SCOPE_PROGRAM; }

static bool is_same_field(ClassPath *path, const ClassFile *file, const FieldInfo *field, const Use *use) {
    return g_str_equal(field->name, use->name) && g_str_equal(field->descriptor, use->descriptor) &&
           descends_from(path, use->owner, file->name);
}

static bool reads_changed_final(const Scope *scope, ClassPath *path, const ClassFile *file, const Use *write) {
    Opcode read = write->opcode == OP_putstatic ? OP_getstatic : OP_getfield;
    for (const FieldInfo *field = file->fields; field < file->fields + file->field_count; field++) {
        if (!(field->access & ACC_FINAL) || !is_same_field(path, file, field, write)) continue;
        VEC_FOREACH (use, scope->uses) {
            if (use->opcode == read && is_same_field(path, file, field, use)) return true;
        }
    }
    return false;
}

static bool changes_a_final_that_is_read(const Scope *scope, ClassPath *path, const CaseMethod *writer) {
    const ClassFile *file = writer->file;
    if (file->major_version >= FIRST_VERSION_WITH_FIXED_FINALS) return false;
    for (Instruction put = {0}; next_instruction(writer->method, &put);) {
        if ((put.opcode != OP_putstatic && put.opcode != OP_putfield) || pool_tag(file, put.index) != CONSTANT_Fieldref)
            continue;
        if (g_str_equal(writer->method->name, put.opcode == OP_putstatic ? "<clinit>" : "<init>")) continue;
        MemberRef named = pool_member(file, put.index);
        Use write = {file, put.opcode, pool_text(file, named.owner), named.name, named.descriptor};
        if (reads_changed_final(scope, path, file, &write)) return true;
    }
    return false;
}

/* A stale value can lead to any value or exception, but not to an error of linking. */
static bool is_folded_final_field(const Dispute *dispute) {
    if (!dispute->one.jvm->compiles || !is_pinned_down(dispute)) return false;
    if (raises_an_error(&dispute->one) || raises_an_error(&dispute->other)) return false;
    ClassPath path = class_path_of_case(dispute->classes);
    bool found = false;
    VEC_FOREACH (each, dispute->scope->all) found = found || changes_a_final_that_is_read(dispute->scope, &path, each);
    class_path_free(&path);
    return found;
}

static bool subject_selects(const Dispute *dispute, CallShape shape) {
    return selects_by_the_specification(dispute->scope, shape, dispute->other.result, dispute->other.error);
}

static bool fails_to_select(const Party *party) {
    return raises(party, "AbstractMethodError") || raises(party, "IncompatibleClassChangeError");
}

static bool is_default_conflict(const Dispute *dispute) {
    return raises(&dispute->one, "AbstractMethodError") && subject_selects(dispute, CALL_CLASHING_DEFAULTS);
}

static bool is_hidden_default(const Dispute *dispute) {
    return fails_to_select(&dispute->one) && subject_selects(dispute, CALL_PAST_A_NAMESAKE);
}

/* HotSpot adds a method that throws beside the upper static one, and the addresses of names decide which of the two it
 * finds. */
static bool is_default_past_statics(const Dispute *dispute) {
    return raises(&dispute->one, "AbstractMethodError") && subject_selects(dispute, CALL_PAST_TWO_STATICS);
}

/* Likewise beside a private one. */
static bool is_private_super_call(const Dispute *dispute) {
    return fails_to_select(&dispute->one) && calls_super_past_a_private(dispute->scope);
}

static bool is_narrowed_override(const Dispute *dispute) {
    return is_pinned_down(dispute) && subject_selects(dispute, CALL_ACROSS_PACKAGES);
}

static bool calls_its_own_class(const CaseMethod *caller) {
    const ClassFile *file = caller->file;
    for (Instruction call = {0}; next_instruction(caller->method, &call);) {
        if (call.opcode == OP_invokestatic && pool_tag(file, call.index) == CONSTANT_Methodref &&
            g_str_equal(pool_text(file, pool_member(file, call.index).owner), file->name))
            return true;
    }
    return false;
}

/* The outcomes part only where one attempt fails, and that is always with an Error. */
static bool is_reentered_constant(const Dispute *dispute) {
    if (!is_pinned_down(dispute) || raises_an_error(&dispute->one) == raises_an_error(&dispute->other)) return false;
    if (dispute->linked) return false;
    VEC_FOREACH (bootstrap, dispute->scope->bootstraps) {
        if (calls_its_own_class(bootstrap)) return true;
    }
    return false;
}

static bool calls(const Scope *scope, const char *owner, const char *name) {
    VEC_FOREACH (use, scope->uses) {
        if (g_str_equal(use->owner, owner) && g_str_equal(use->name, name)) return true;
    }
    return false;
}

/* The step waits for a finalizer to set a flag, and returns that. */
static bool is_late_finalizer(const Dispute *dispute) {
    const Scope *scope = dispute->scope;
    if (scope->extent != SCOPE_STEP || !g_str_equal(dispute->one.result, "int 0") || *dispute->other.error)
        return false;
    if (!calls(scope, "java/lang/System", "gc") || !calls(scope, "java/lang/Object", "wait")) return false;
    VEC_FOREACH (each, scope->all) {
        if (g_str_equal(each->method->name, "finalize")) return true;
    }
    return false;
}

static bool throw_alike(const CaseMethod *each, uint32_t one, uint32_t other) {
    const Code *code = each->method->code;
    for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++) {
        if ((row->start <= one && one < row->end) != (row->start <= other && other < row->end)) return false;
    }
    return code_line(each->file, code, one) == code_line(each->file, code, other);
}

/* HotSpot's interpreter fuses an iload with a caload, and then throws from the first. */
static bool is_fused_caload(const Dispute *dispute) {
    if (dispute->scope->extent != SCOPE_STEP || dispute->linked) return false;
    VEC_FOREACH (each, dispute->scope->methods) {
        for (Instruction last = {0}, next = {0}; next_instruction(each->method, &next); last = next) {
            if (last.opcode == OP_iload && !last.wide && next.opcode == OP_caload &&
                !throw_alike(each, last.offset, next.offset))
                return true;
        }
    }
    return false;
}

/* HotSpot's compiled code leaves out the trace of an exception that it throws often, unless a preset forbids that. */
static bool is_omitted_trace(const Dispute *dispute) {
    if (dispute->one.jvm->kind != JVM_COMMAND || !is_pinned_down(dispute)) return false;
    g_autofree char *placed = g_strconcat(dispute->one.result, " at ", NULL);
    return g_str_has_prefix(placed, "throws ") && g_str_has_prefix(dispute->other.result, placed);
}

static bool is_math_accuracy(const Dispute *dispute) {
    return dispute->divergence && within_math_accuracy(dispute->divergence);
}

/* docs/comparison.md gives the reason for each. */
static const PermittedRule rules[] = {
    {"verification-order", "JVMS 4.10", GROUND_CHOICE, false, is_verification_order},
    {"newer-version", "JVMS 4.1", GROUND_CHOICE, false, is_newer_version},
    {"changed-final-field", "JLS 17.5.3", GROUND_CHOICE, false, is_folded_final_field},
    {"math-accuracy", "java.lang.Math", GROUND_CHOICE, false, is_math_accuracy},
    {"omitted-trace", "java.lang.Throwable", GROUND_CHOICE, false, is_omitted_trace},
    {"version-50-failover", "JVMS 4.10", GROUND_CHOICE, true, is_failover},
    {"unstructured-locking", "JVMS 2.11.10", GROUND_CHOICE, true, is_unstructured_locking},
    {"late-finalizer", "java.lang.System", GROUND_CHOICE, true, is_late_finalizer},
    {"refused-subroutine", "JVMS 4.10.2.5", GROUND_DEPARTURE, false, is_refused_subroutine},
    {"subroutine-at-end", "JVMS 4.9.2", GROUND_DEPARTURE, true, is_subroutine_at_end},
    {"verification-error", "JVMS 5.4.1", GROUND_DEPARTURE, true, is_error_of_verification},
    {"default-conflict", "JVMS 6.5.invokeinterface", GROUND_DEPARTURE, true, is_default_conflict},
    {"hidden-default", "JVMS 5.4.6", GROUND_DEPARTURE, true, is_hidden_default},
    {"default-past-statics", "JVMS 5.4.6", GROUND_DEPARTURE, false, is_default_past_statics},
    {"private-super-call", "JVMS 6.5.invokespecial", GROUND_DEPARTURE, false, is_private_super_call},
    {"narrowed-override", "JVMS 5.4.5", GROUND_DEPARTURE, true, is_narrowed_override},
    {"fused-caload", "JVMS 2.10", GROUND_DEPARTURE, false, is_fused_caload},
    {"reentered-constant", "JVMS 5.4.3", GROUND_DEPARTURE, true, is_reentered_constant},
};

static char *error_in(const char *result) {
    g_autoptr(GRegex) regex = g_regex_new("\\bjava[./]lang[./](\\w*(?:Error|Exception))\\b", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, result, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("");
}

const PermittedRule *permitted_rule(const Hearing *hearing, const char *expected, const char *actual) {
    g_autofree char *expected_error = error_in(expected);
    g_autofree char *actual_error = error_in(actual);
    Party oracle = {hearing->oracle, expected, expected_error};
    Party subject = {hearing->subject, actual, actual_error};
    bool follows = hearing->strict || hearing->subject->kind == JVM_OWN;
    g_auto(Scope) scope = scope_of(hearing);
    bool refused = scope.step_class && (refuses_class(&oracle) || refuses_class(&subject));
    g_autoptr(GHashTable) linked = refused ? classes_linked_with(scope.classes, scope.step_class) : NULL;
    Dispute dispute = {scope.classes, &scope, linked, hearing->divergence, hearing->trial->main_class, oracle, subject};
    Dispute reversed = dispute;
    reversed.one = subject;
    reversed.other = oracle;
    for (const PermittedRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        if (follows && rule->can_be_followed) continue;
        if (rule->covers(&dispute) || (rule->ground == GROUND_CHOICE && rule->covers(&reversed))) return rule;
    }
    return NULL;
}

const PermittedRule *permitted_rule_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (g_str_equal(rules[i].name, name)) return &rules[i];
    }
    return NULL;
}
