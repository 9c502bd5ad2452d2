#include "harness/findings/symptom.h"

#include "harness/compare/crash.h"

static char *exception_name(const char *text) {
    if (!g_str_has_prefix(text, "java.")) return g_strdup("an exception of the case's");
    g_autofree char *name = g_strndup(text, strcspn(text, " "));
    return g_strdup(strrchr(name, '.') + 1);
}

/* A program's last line tells how it ended, in the words of a driver or of outcome_of_process. */
static bool is_output(const Suspect *suspect, const Outcome *outcome) {
    g_autofree char *next = outcome_line(outcome, suspect_judgement(suspect).line + 1);
    return suspect->trial.main_class && *next;
}

static char *kind_of_result(const Suspect *suspect, const Outcome *outcome) {
    if (is_output(suspect, outcome)) return g_strdup("output");
    g_autofree char *line = outcome_line(outcome, suspect_judgement(suspect).line);
    g_auto(GStrv) failure = g_regex_split_simple("^(define|link|initialise) fails ", line, 0, 0);
    if (g_strv_length(failure) == 3) {
        g_autofree char *error = exception_name(failure[2]);
        return g_strdup_printf("%s at %s", error, failure[1]);
    }
    g_auto(GStrv) thrown = g_regex_split_simple("^throws |^exit status \\d+, uncaught ", line, 0, 0);
    if (g_strv_length(thrown) == 2) return exception_name(thrown[1]);
    if (g_str_equal(line, "linked") || g_str_equal(line, "loaded")) return g_strdup("acceptance");
    if (g_str_equal(line, "exit status 0") || (suspect->trial.main_class && g_str_equal(line, "void"))) {
        return g_strdup("a normal end");
    }
    if (g_str_has_prefix(line, "exit status ")) return g_strdup("an exit");
    return g_strdup(suspect->trial.main_class ? "output" : "a value");
}

static char *symptom_of_difference(const Suspect *suspect) {
    g_autofree char *expected = kind_of_result(suspect, suspect_expected(suspect));
    g_autofree char *actual = kind_of_result(suspect, suspect_actual(suspect));
    if (g_str_equal(expected, actual)) return g_strconcat(actual, " that differs", NULL);
    return g_strconcat(actual, " in place of ", expected, NULL);
}

char *symptom_of(const Suspect *suspect) {
    Judgement judgement = suspect_judgement(suspect);
    if (judgement.verdict == VERDICT_DIFFER) return symptom_of_difference(suspect);
    const char *side = judgement.oracle_at_fault ? " of the oracle" : "";
    if (judgement.verdict == VERDICT_HANG) return g_strconcat("hang", side, NULL);
    g_autofree char *manner = crash_manner(suspect_failure(suspect));
    return g_strconcat("crash", side, ": ", manner, NULL);
}
