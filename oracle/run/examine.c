#include "oracle/run/examine.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/writer.h"
#include "oracle/process/interrupt.h"
#include "oracle/run/runner.h"
#include "oracle/run/standalone.h"

static const char EXPECTED[] = "loaded\nint -1234567\n";

static Case known_case(void) {
    Arena arena = {0};
    CaseModel model = {0};
    ClassModel *klass = model_add_class(&arena, &model, 49, ACC_PUBLIC | ACC_SUPER, "T0", "java/lang/Object");
    Builder builder = {&arena, model_add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, "known", "()I")->code};
    emit_int(&builder, -1234567);
    emit_return(&builder, 'I');
    Case known = {0};
    if (!model_write(&model, NULL, &known, NULL)) fatal("cannot write the case that tests the runner");
    arena_free(&arena);
    return known;
}

static bool runner_works(Jvm *jvm, Workspace *workspace, const char *support, const Trial *trial, Outcome *outcome) {
    g_autoptr(Runner) runner = runner_start(workspace, jvm, support, trial->timeout, true, outcome);
    g_autoptr(GBytes) request = runner ? runner_request(trial, NULL) : NULL;
    if (!request) return false;
    const char *greeting = runner_version(runner);
    jvm->newest_class_version = (unsigned)g_ascii_strtoull(greeting, NULL, 10);
    jvm->version = g_strchug(g_strdup(greeting + strcspn(greeting, " ")));
    runner_run(runner, trial, &request, 1, outcome);
    return g_str_equal(outcome->text->str, EXPECTED);
}

/* A wrong result is for the cases to show. It is enough here that there is one. Returns NULL, or what went wrong. */
static char *standalone_problem(const Jvm *jvm, Workspace *workspace, const Trial *trial, bool trusted) {
    g_auto(Outcome) outcome = standalone_run(workspace, jvm, trial, 0, trusted);
    return outcome.ending == ENDING_FINISHED || g_str_has_prefix(outcome.text->str, "loaded")
               ? NULL
               : outcome_summary(&outcome);
}

static bool examine(Jvm *jvm, Workspace *workspace, const char *support, const Trial *trial, GError **error) {
    g_auto(Outcome) outcome = {0};
    double start = clock_seconds();
    if (jvm->isolated || !runner_works(jvm, workspace, support, trial, &outcome)) {
        if (!jvm->isolated) {
            jvm->why_isolated =
                outcome.ending == ENDING_FINISHED ? g_strdup("it gets a known case wrong") : outcome_summary(&outcome);
        }
        jvm->isolated = true;
        start = clock_seconds();
        g_autofree char *problem = standalone_problem(jvm, workspace, trial, true);
        if (problem) return fail(error, "the JVM '%s' does not run a trivial class: %s", jvm->name, problem);
    }
    jvm->start_seconds = clock_seconds() - start;
    return true;
}

bool examine_jvm(Jvm *jvm, Workspace *workspace, const char *support, double timeout, GError **error) {
    Case known = known_case();
    Trial trial = {.classes = &known, .depth = DEPTH_QUICK, .timeout = timeout, .interruptible = true};
    bool usable = examine(jvm, workspace, support, &trial, error);
    case_free(&known);
    return usable;
}

char *examine_again(const Jvm *jvm, Workspace *workspace) {
    Case known = known_case();
    Trial trial = {.classes = &known, .depth = DEPTH_QUICK, .timeout = jvm_patient_start_seconds(jvm)};
    g_autofree char *problem = standalone_problem(jvm, workspace, &trial, false);
    case_free(&known);
    return problem ? jvm_lost(jvm, workspace->sandbox, problem) : NULL;
}
