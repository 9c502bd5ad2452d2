#include "harness/triage/export.h"

#include "harness/compare/bench.h"
#include "harness/findings/record.h"
#include "harness/report/finding_text.h"
#include "harness/triage/source.h"
#include "oracle/embed.h"
#include "oracle/files.h"
#include "oracle/run/standalone.h"

EMBED_FILE(test_template, "harness/triage/Regression.java")
EMBED_FILE(driver_source, "oracle/java/jvmdiff/Driver.java")
EMBED_FILE(values_source, "oracle/java/jvmdiff/Values.java")
EMBED_FILE(compiling_source, "oracle/java/jvmdiff/Compiling.java")
EMBED_FILE(white_box_source, "oracle/java/jdk/test/whitebox/WhiteBox.java")

static bool is_free(const char *target, GError **error) {
    g_autoptr(GPtrArray) names = list_folder(target, NULL);
    return !names || !names->len || fail(error, "%s is not empty", target);
}

static bool write_report(const char *target, const json_t *record, const Case *sources, GError **error) {
    g_autofree char *start = finding_markdown(record);
    g_autoptr(GString) report = g_string_new(start);
    g_string_append(report, "\n## Source\n\nAssemble it with asmtools, or compare JVMs on it with `jvmdiff check`.\n");
    VEC_FOREACH (file, sources->classes) {
        g_autofree char *text = g_utf8_make_valid((const char *)file->bytes.data, (gssize)file->bytes.length);
        markdown_block(report, g_strstrip(text));
    }
    return write_file(target, "report.md", text_bytes(report->str), error);
}

/* The drivers, and the Java sources that they build on. */
static bool add_drivers(Workspace *workspace, const Trial *trial, Case *sources, GError **error) {
    Case drivers = {0};
    bool added = standalone_drivers(trial, &drivers, error) && classes_to_source(workspace, &drivers, sources, error);
    if (drivers.classes.count) {
        case_add(sources, "jvmdiff/Driver.java", driver_source());
        case_add(sources, "jvmdiff/Values.java", values_source());
        case_add(sources, "jvmdiff/Compiling.java", compiling_source());
        case_add(sources, "jdk/test/whitebox/WhiteBox.java", white_box_source());
    }
    case_free(&drivers);
    return added;
}

static bool write_test(const char *target, const json_t *record, const Case *sources, GError **error) {
    g_autoptr(GString) actions = g_string_new(NULL);
    VEC_FOREACH (file, sources->classes) {
        if (!g_regex_match_simple("^[\\w$][\\w$/.-]*$", file->name, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0)) {
            return fail(error, "jtreg cannot be given the file name %s; only report.md is written", file->name);
        }
        /* javac finds the other Java sources by itself. */
        if (g_str_has_suffix(file->name, ".java") && !g_str_has_suffix(file->name, "/Driver.java")) continue;
        g_string_append_printf(actions, " * @compile %s\n", file->name);
    }
    g_autoptr(GString) test = g_string_new((const char *)test_template().data);
    g_string_replace(test, "{{id}}", json_text(record, "id"), 1);
    g_string_replace(test, "{{compile}}", actions->str, 1);
    return write_file(target, "Regression.java", text_bytes(test->str), error) &&
           write_file(target, "TEST.ROOT", text_bytes(""), error);
}

/* As Regression.java observes a run: the lines printed, and the exit status alone. */
static bool write_expectation(const Panel *panel, const char *target, const Trial *stored, GError **error) {
    g_autoptr(Bench) bench = bench_new(panel);
    Trial trial = *stored;
    trial.venue = VENUE_FRESH;
    g_auto(Outcome) outcome = bench_run(bench, panel->oracle, &trial);
    if (outcome.ending != ENDING_FINISHED && (outcome.ending != ENDING_EXITED || !trial.main_class)) {
        g_autofree char *summary = outcome_summary(&outcome);
        return fail(error, "the oracle gives no result to expect, as %s; name another with --oracle", summary);
    }
    g_string_replace(outcome.text, NO_NEWLINE, "\n", 0);
    const char *last = g_strrstr(outcome.text->str, "exit status ");
    if (trial.main_class && last) g_string_truncate(outcome.text, last - outcome.text->str);
    g_autofree char *entry = standalone_entry(&trial);
    g_autofree char *text = g_strdup_printf("%s\n%s%sexit status %d\n", entry, outcome.text->str,
                                            trial.main_class ? "" : "end\n", outcome.status);
    return write_file(target, "expected.txt", text_bytes(text), error);
}

typedef struct {
    LoadedCase loaded;
    Trial trial;
    Case sources;
} Export;

static void export_clear(Export *export) {
    loaded_case_clear(&export->loaded);
    case_free(&export->sources);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, export_clear)

static bool export_begin(Export *export, const Panel *panel, const char *out, const json_t *record, const char *target,
                         GError **error) {
    return is_free(target, error) && record_load(out, record, &export->loaded, &export->trial, error) &&
           classes_to_source(panel->workspace, &export->loaded.classes, &export->sources, error) &&
           write_case(target, &export->loaded.resources, "", error);
}

bool export_finding(const Panel *panel, const char *out, const json_t *record, const char *target, GError **error) {
    g_auto(Export) export = {0};
    return export_begin(&export, panel, out, record, target, error) &&
           write_report(target, record, &export.sources, error) &&
           add_drivers(panel->workspace, &export.trial, &export.sources, error) &&
           write_case(target, &export.sources, "", error) && write_expectation(panel, target, &export.trial, error) &&
           write_test(target, record, &export.sources, error);
}

bool promote_finding(const Panel *panel, const char *out, const json_t *record, const char *target, GError **error) {
    g_auto(Export) export = {0};
    /* The suite knows a case's folder by this file. */
    return export_begin(&export, panel, out, record, target, error) && write_case(target, &export.sources, "", error) &&
           write_file(target, "expected.txt", text_bytes(""), error);
}
