/* judge CASE SUBJECT PLACE EXPECTED ACTUAL: prints the verdict on two results of a case, and its reason. SUBJECT is a
 * preset, "older" for a JVM that knows class versions up to 55, "strict" for --strict, or "other". PLACE is where they
 * are from: a class or CLASS.MEMBER for that step of a driver, "program", or a diverging instruction as JSON. A result
 * of "(memory)", "(signal)" or "(fatal error)" ends that side so. */
#include "harness/compare/verdict.h"
#include "oracle/drive/plan.h"
#include "oracle/load/load.h"

#include <signal.h>
#include <stdio.h>

static size_t line_of(const Trial *trial, const char *place) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, trial);
    for (size_t line = 0; line < plan.steps.count; line++) {
        g_autofree char *label = step_label(&plan.steps.items[line]);
        if (!g_str_equal(g_strdelimit(label, "(", '\0'), place)) continue;
        arena_free(&arena);
        return line;
    }
    fatal("no step is called %s", place);
}

static Outcome outcome_with(const char *result, size_t line) {
    bool is_fatal = g_str_equal(result, "(fatal error)");
    Outcome outcome =
        outcome_empty(ENDING_FINISHED, is_fatal ? "# A fatal error has been detected by the Java Runtime" : "");
    while (line--) g_string_append(outcome.text, "void\n");
    if (g_str_equal(result, "(memory)")) {
        outcome.ending = ENDING_OVER_LIMIT;
        outcome.limit = "memory";
    } else if (is_fatal || g_str_equal(result, "(signal)")) {
        outcome.ending = ENDING_SIGNALLED;
        outcome.status = SIGABRT;
    } else {
        g_string_append_printf(outcome.text, "%s\n", result);
    }
    return outcome;
}

int main(int argc, char **argv) {
    GError *error = NULL;
    g_auto(LoadedCase) loaded = {0};
    if (argc != 6) fatal("usage: judge CASE SUBJECT PLACE EXPECTED ACTUAL");
    if (!load_case(NULL, argv[1], &loaded, &error)) fatal("%s", error->message);
    const Preset *preset = preset_find(argv[2]);
    Jvm oracle = {.kind = JVM_HOTSPOT, .newest_class_version = 61};
    Jvm subject = {.kind = preset ? preset->kind : JVM_COMMAND,
                   .compiles = preset && preset->compiles,
                   .newest_class_version = g_str_equal(argv[2], "older") ? 55 : 61};
    Trial trial = {.classes = &loaded.classes,
                   .main_class = g_str_equal(argv[3], "program") ? "Main" : NULL,
                   .depth = DEPTH_THOROUGH,
                   .venue = VENUE_FRESH};
    json_t *divergence = json_loads(argv[3], 0, NULL);
    Hearing hearing = {&trial, &oracle, &subject, g_str_equal(argv[2], "strict"), 0, divergence};
    size_t line = divergence || trial.main_class ? 0 : line_of(&trial, argv[3]);
    g_auto(Outcome) expected = outcome_with(argv[4], line), actual = outcome_with(argv[5], line);
    Judgement judgement = divergence ? judge_results(&hearing, argv[4], argv[5]) : judge(&hearing, &expected, &actual);
    puts(judgement.reason ? judgement.reason : verdict_name(judgement.verdict));
    json_decref(divergence);
    return 0;
}
