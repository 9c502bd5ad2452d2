#include "harness/doctor/doctor.h"

#include "fuzz/gen/generate.h"
#include "fuzz/model/builder.h"
#include "fuzz/model/writer.h"
#include "harness/cli/console.h"
#include "harness/findings/diagnosis.h"
#include "oracle/process/interrupt.h"
#include "oracle/run/examine.h"
#include "oracle/run/standalone.h"

#define GREETING "hello"

enum { CASES_IN_A_RUNNER = 24, CASES_IN_PROCESSES = 4, MOST_SEEDS = 20000, START_SECONDS = 30 };

typedef struct {
    const Panel *panel;
    Jvm *subject;
    Bench *bench;
    GHashTable *causes; /* of the faults seen so far, which do not count against the next thing tried */
    uint16_t version;   /* the newest that works */
    bool all_versions;  /* do */
    FeatureSet without;
} Examination;

/* Returns whether it works. */
static bool tell(const char *what, const char *problem) {
    console_result("  %-4s %s%s%s", problem ? "NO" : "ok", what, problem ? ": " : "", problem ? problem : "");
    return !problem;
}

static Case smallest_program(bool prints) {
    Arena arena = {0};
    CaseModel model = {0};
    ClassModel *klass = model_add_class(&arena, &model, 49, ACC_PUBLIC | ACC_SUPER, "Main", OBJECT_CLASS);
    Builder builder = {&arena, model_add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, "main", MAIN_DESCRIPTOR)->code};
    if (prints) {
        emit_member(&builder, OP_getstatic, "java/lang/System", "out", "Ljava/io/PrintStream;");
        emit_string(&builder, GREETING);
        emit_member(&builder, OP_invokevirtual, "java/io/PrintStream", "println", "(Ljava/lang/String;)V");
    }
    emit_return(&builder, 'V');
    Case program = {0};
    if (!model_write(&model, NULL, &program, NULL)) fatal("cannot write the smallest program");
    arena_free(&arena);
    return program;
}

static bool runs_program(const Examination *examination, const char *what, bool prints, bool sandboxed) {
    Case program = smallest_program(prints);
    Trial trial = {.classes = &program,
                   .main_class = "Main",
                   .venue = VENUE_FRESH,
                   .timeout = START_SECONDS,
                   .interruptible = true};
    g_auto(Outcome) outcome =
        standalone_run(examination->panel->workspace, examination->subject, &trial, 0, !sandboxed);
    case_free(&program);
    bool exited = outcome.ending == ENDING_EXITED && outcome.status == 0;
    g_autofree char *summary = outcome_summary(&outcome);
    if (exited && prints && !strstr(outcome.text->str, GREETING "\n"))
        return tell(what, "the line did not reach standard output");
    return tell(what, exited ? NULL : summary);
}

static bool can_be_tested(const Examination *examination) {
    Jvm *subject = examination->subject;
    const Panel *panel = examination->panel;
    if (!runs_program(examination, "-cp FOLDER Main", false, false) ||
        !runs_program(examination, "System.out.println", true, false))
        return false;
    if (panel->workspace->sandbox && !runs_program(examination, "the sandbox", true, true)) {
        console_result("A JVM that writes outside its working folder, or uses TCP, needs --no-sandbox.");
        return false;
    }
    g_autoptr(GError) error = NULL;
    examine_jvm(subject, panel->workspace, panel->support, START_SECONDS, &error);
    if (!tell("a driver", error ? error->message : NULL)) return false;
    if (!panel->isolate) tell("case after case", subject->why_isolated);
    return true;
}

/* Returns what is wrong, for the caller to free, or NULL. */
static char *fault_in(Examination *examination, const Case *classes) {
    Trial trial = {
        .classes = classes, .depth = DEPTH_QUICK, .twice = examination->panel->compiles, .interruptible = true};
    g_auto(Suspect) suspect = suspect_try_patiently(examination->bench, examination->subject, &trial);
    if (suspect_verdict(&suspect) == VERDICT_NOT_RUN) return outcome_summary(suspect_actual(&suspect));
    suspect_narrow(&suspect);
    if (!verdict_is_fault(suspect_verdict(&suspect))) return NULL;
    g_auto(Diagnosis) diagnosis = diagnose(&suspect);
    if (!verdict_is_fault(diagnosis.judgement.verdict) || g_hash_table_contains(examination->causes, diagnosis.key))
        return NULL;
    return g_strdup(diagnosis.key);
}

/* Tries cases that have all the `wanted` features, and returns the first fault for the caller to free, or NULL. */
static char *first_fault(Examination *examination, const GenOptions *options, FeatureSet wanted) {
    unsigned left = examination->subject->isolated ? CASES_IN_PROCESSES : CASES_IN_A_RUNNER;
    char *fault = NULL;
    for (uint64_t seed = 0; seed < MOST_SEEDS && left && !fault && !interrupt_requested(); seed++) {
        Case classes = {0};
        if ((gen_case(seed, options, &classes).features & wanted) == wanted) {
            fault = fault_in(examination, &classes);
            left--;
        }
        case_free(&classes);
    }
    return fault;
}

static void try_versions(Examination *examination) {
    g_autofree char *basic = first_fault(examination, &(GenOptions){.class_version = 49, .without = ALL_FEATURES}, 0);
    if (!tell("int arithmetic", basic)) g_hash_table_add(examination->causes, g_strdup(basic));
    examination->all_versions = true;
    for (unsigned version = OLDEST_CLASS_VERSION; version <= NEWEST_CLASS_VERSION; version++) {
        g_autofree char *what = g_strdup_printf("class version %u", version);
        g_autofree char *fault =
            first_fault(examination, &(GenOptions){.class_version = version, .without = ALL_FEATURES}, 0);
        if (fault) tell(what, fault);
        if (!fault) examination->version = version;
        examination->all_versions &= !fault;
    }
    if (examination->all_versions) tell("class versions 45 to 61", NULL);
}

/* Features come in the table's order, each on top of those that work, as the later ones build on the earlier. */
static void try_features(Examination *examination) {
    for (Feature feature = 0; feature < FEATURE_COUNT && !interrupt_requested(); feature++) {
        const FeatureInfo *info = &feature_table[feature];
        uint16_t version = MIN(examination->version, info->newest);
        if (version < info->oldest || (!examination->all_versions && version != examination->version)) continue;
        FeatureSet later = ALL_FEATURES & ~(FEATURE_BIT(feature + 1) - 1);
        GenOptions options = {
            .class_version = version, .without = examination->without | later, .with = FEATURE_BIT(feature)};
        g_autofree char *fault = first_fault(examination, &options, FEATURE_BIT(feature));
        g_autofree char *problem = fault ? g_strdup_printf("%s (%s)", fault, info->description) : NULL;
        if (!tell(info->name, problem)) examination->without |= FEATURE_BIT(feature);
    }
}

static void advise(const Examination *examination) {
    g_autofree char *subject = command_line((char *[]){examination->subject->name, NULL});
    g_autoptr(GString) line = g_string_new(NULL);
    if (examination->subject->isolated) g_string_append(line, " --isolate");
    if (!examination->panel->workspace->sandbox) g_string_append(line, " --no-sandbox");
    if (!examination->all_versions) g_string_append_printf(line, " --class-version %u", examination->version);
    const char *separator = " --without ";
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(examination->without & FEATURE_BIT(feature))) continue;
        g_string_append_printf(line, "%s%s", separator, feature_table[feature].name);
        separator = ",";
    }
    console_result("To fuzz what works:\n  jvmdiff fuzz --subject %s%s", subject, line->str);
}

Status doctor_examine(const Panel *panel, Jvm *subject) {
    g_autoptr(Bench) bench = bench_new(panel);
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Examination examination = {.panel = panel, .subject = subject, .bench = bench, .causes = causes};
    console_result("%s, against %s:", subject->name, panel->oracle->name);
    if (!can_be_tested(&examination)) return STATUS_TROUBLE;
    try_versions(&examination);
    if (examination.version) try_features(&examination);
    if (!examination.version || interrupt_requested()) return STATUS_TROUBLE;
    advise(&examination);
    return examination.without || !examination.all_versions || g_hash_table_size(causes) ? STATUS_DIFFERENCE
                                                                                         : STATUS_CLEAN;
}
