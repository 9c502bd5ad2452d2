#include "harness/findings/diagnosis.h"

#include "fuzz/mutate/contain.h"
#include "harness/compare/crash.h"
#include "harness/compare/defects.h"
#include "harness/explain/elimination.h"
#include "harness/explain/explain.h"
#include "harness/explain/listing.h"
#include "harness/explain/seams.h"
#include "harness/findings/symptom.h"
#include "harness/store/json.h"
#include "oracle/drive/plan.h"
#include "oracle/process/interrupt.h"

/* The opcodes of a case that has stayed larger are mostly chance. */
enum { MOST_TELLING_INSTRUCTIONS = 40 };

void suspect_narrow(Suspect *suspect) {
    if (suspect_verdict(suspect) != VERDICT_DIFFER) return;
    Trial trial = suspect->trial;
    Depth end = trial.depth;
    if (trial.main_class) {
        g_autofree char *symptom = symptom_of(suspect);
        end = strstr(symptom, "Error") ? DEPTH_QUICK : DEPTH_LINK;
    }
    trial.main_class = NULL;
    trial.venue = VENUE_SHARED;
    for (trial.depth = DEPTH_LINK; trial.depth < end; trial.depth++) {
        g_auto(Suspect) narrower = suspect_retry(suspect, &trial);
        /* Once the sides may refuse a class differently, whatever uses the class may differ too. */
        Verdict verdict = suspect_verdict(&narrower);
        if (verdict != VERDICT_DIFFER && (verdict != VERDICT_PERMITTED || suspect->trial.main_class)) continue;
        suspect_replace(suspect, &narrower);
        return;
    }
}

static char *run_probed(void *user, const Case *probed, Side side) {
    const Suspect *suspect = user;
    Trial trial = suspect->trial;
    trial.classes = probed;
    /* Only a process of its own shows what a case did before it was stopped. */
    bool dies = suspect_verdict(suspect) == VERDICT_CRASH &&
                (side == SIDE_ORACLE) == suspect_judgement(suspect).oracle_at_fault;
    if (trial.venue == VENUE_FRESH || dies || suspect_verdict(suspect) == VERDICT_HANG)
        trial.venue = VENUE_FRESH_DRIVEN;
    const Jvm *jvm = side == SIDE_ORACLE ? bench_panel(suspect->bench)->oracle : suspect->subject;
    g_auto(Outcome) outcome = bench_run(suspect->bench, jvm, &trial);
    return outcome.text->len ? g_string_free(g_steal_pointer(&outcome.text), false) : NULL;
}

ProbeRunner suspect_prober(const Suspect *suspect) { return (ProbeRunner){(void *)suspect, run_probed}; }

static void explain(Diagnosis *diagnosis, const Suspect *suspect) {
    ProbeRunner prober = suspect_prober(suspect);
    json_t *divergence = diagnosis->divergence = explain_difference(suspect->trial.classes, &prober);
    if (!json_object_get(divergence, "cause")) return;
    const Panel *panel = bench_panel(suspect->bench);
    Hearing hearing = {&suspect->trial, panel->oracle, suspect->subject, panel->strict, 0, divergence};
    Judgement judgement = judge_results(&hearing, json_text(divergence, "oracle"), json_text(divergence, "subject"));
    bool crashed = suspect_verdict(suspect) == VERDICT_CRASH;
    if (judgement.verdict != VERDICT_DIFFER && !crashed) diagnosis->judgement = judgement;
    /* A side that went on with a wrong value has its fault there, wherever it crashed later. */
    const char *result = json_text(divergence, suspect_judgement(suspect).oracle_at_fault ? "oracle" : "subject");
    bool ends_here = crashed && (g_str_equal(result, NO_RESULT) || g_str_has_prefix(result, EXIT_PREFIX));
    g_free(diagnosis->key);
    diagnosis->key = g_strconcat(ends_here ? "crash at " : "wrong result of ", json_text(divergence, "cause"), NULL);
    diagnosis->names_cause = true;
}

/* A verifier that moves types wrongly complains wherever one is used later, each time in other words. */
static char *refused_instruction(const Suspect *suspect) {
    g_autofree char *result = outcome_line(suspect_actual(suspect), suspect_judgement(suspect).line);
    if (suspect->trial.main_class || !strstr(result, "fails java.lang.VerifyError")) return NULL;
    ProbeRunner prober = suspect_prober(suspect);
    const char *shuffle = refused_shuffle(suspect->trial.classes, &prober, suspect_expected(suspect)->text->str);
    return shuffle ? g_strconcat("wrong check of ", shuffle, NULL) : NULL;
}

static char *broken_rule(const Suspect *suspect) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, &suspect->trial);
    size_t line = suspect_judgement(suspect).line;
    const char *name = line < plan.steps.count ? plan.steps.items[line].class_name : NULL;
    arena_free(&arena);
    ClassError defect;
    if (!name || !class_defect(suspect->trial.classes, name, &defect)) return NULL;
    const char *limit = limit_at_fault(suspect->trial.classes, name);
    return g_strconcat("wrong check of ", limit ? limit : defect.rule, NULL);
}

static char *place_of_crash(const Suspect *suspect) {
    g_autofree char *place = crash_place(suspect_failure(suspect)->log);
    return place ? g_strconcat("crash: ", place, NULL) : NULL;
}

/* The driver is bytecode too, and a fault in a common instruction can keep it from making a call's arguments. */
static char *fault_in_the_driver(const Suspect *suspect) {
    g_autofree char *result = outcome_line(suspect_actual(suspect), suspect_judgement(suspect).line);
    bool in_driver = g_regex_match_simple("Exception at (Main|\\S*JvmdiffDriver\\d*)\\.step:", result, 0, 0);
    return in_driver && !suspect->trial.main_class ? g_strdup("exception in the driver's own code") : NULL;
}

static bool is_about_linking(const Trial *trial) { return !trial->main_class && trial->depth == DEPTH_LINK; }

Diagnosis diagnose(const Suspect *suspect) {
    double start = clock_seconds();
    Diagnosis diagnosis = {.judgement = suspect_judgement(suspect), .symptom = symptom_of(suspect)};
    Verdict verdict = diagnosis.judgement.verdict;
    if (verdict == VERDICT_CRASH) diagnosis.key = place_of_crash(suspect);
    if (verdict == VERDICT_DIFFER && is_about_linking(&suspect->trial)) diagnosis.key = broken_rule(suspect);
    if (verdict == VERDICT_DIFFER && !diagnosis.key) diagnosis.key = refused_instruction(suspect);
    if (verdict == VERDICT_DIFFER && !diagnosis.key) diagnosis.key = fault_in_the_driver(suspect);
    diagnosis.names_cause = diagnosis.key != NULL;
    if (verdict != VERDICT_HANG && !diagnosis.key && !is_about_linking(&suspect->trial)) explain(&diagnosis, suspect);
    if (!diagnosis.key) diagnosis.key = g_strdup(diagnosis.symptom);
    diagnosis.seconds = clock_seconds() - start;
    return diagnosis;
}

bool diagnose_with_fuel(Suspect *suspect, Case *fuelled, Diagnosis *diagnosis) {
    if (suspect_verdict(suspect) != VERDICT_HANG || suspect->trial.main_class) return false;
    *fuelled = case_copy(suspect->trial.classes);
    if (!case_contain(fuelled) || case_hash(fuelled) == case_hash(suspect->trial.classes)) return false;
    Trial trial = suspect->trial;
    trial.classes = fuelled;
    g_auto(Suspect) bounded = suspect_retry(suspect, &trial);
    if (suspect_verdict(&bounded) != VERDICT_DIFFER) return false;
    *diagnosis = diagnose(&bounded);
    if (!diagnosis->names_cause) {
        diagnosis_clear(diagnosis);
        return false;
    }
    suspect_replace(suspect, &bounded);
    return true;
}

void diagnosis_clear(Diagnosis *diagnosis) {
    g_free(diagnosis->key);
    g_free(diagnosis->symptom);
    json_decref(diagnosis->divergence);
    *diagnosis = (Diagnosis){0};
}

/* A driver in a process of its own logs why a class was refused. */
static char *refusal_gist(const Suspect *suspect) {
    const Outcome *sides[] = {suspect_expected(suspect), suspect_actual(suspect)};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        const char *message = sides[i]->log ? strstr(sides[i]->log, REFUSAL_PREFIX) : NULL;
        if (message) return message_gist(message + strlen(REFUSAL_PREFIX));
    }
    return NULL;
}

/* The code that only leads to a fault differs from case to case, so it is left out where it can be told apart. */
static char *opcodes_at_fault(const Diagnosis *diagnosis, const Suspect *suspect) {
    size_t counts[OPCODE_COUNT] = {0};
    ProbeRunner prober = suspect_prober(suspect);
    bool has_shape =
        g_str_equal(json_text(diagnosis->divergence, "status"), "vanished") && suspect_verdict(suspect) != VERDICT_HANG;
    if (!has_shape || !count_seam_opcodes(suspect->trial.classes, &prober, counts))
        count_opcodes(suspect->trial.classes, counts);
    return telling_opcodes(counts);
}

char *diagnosis_signature(Diagnosis *diagnosis, const Suspect *suspect) {
    /* Each look at a hang costs a timeout, so only the last one does this. */
    if (suspect_verdict(suspect) == VERDICT_HANG) explain(diagnosis, suspect);
    if (diagnosis->names_cause) return g_strdup(diagnosis->key);
    bool refused = suspect_verdict(suspect) == VERDICT_DIFFER && is_about_linking(&suspect->trial);
    g_autofree char *detail = NULL;
    if (refused) detail = refusal_gist(suspect);
    if (!refused && instruction_count(suspect->trial.classes) <= MOST_TELLING_INSTRUCTIONS)
        detail = opcodes_at_fault(diagnosis, suspect);
    return detail && *detail ? g_strdup_printf("%s (%s)", diagnosis->key, detail) : g_strdup(diagnosis->key);
}
