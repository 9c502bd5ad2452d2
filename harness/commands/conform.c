#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/conform/expectation.h"
#include "harness/conform/failures.h"
#include "harness/conform/publish.h"
#include "oracle/files.h"

#include <unistd.h>

#define RECORDING_ORACLE "hotspot:int"

enum { CASE_SECONDS = 30 };

typedef struct {
    PanelOptions panel;
    char **only, **skip, **known, *out;
    int list, record;
} Options;

static void options_clear(Options *options) {
    panel_options_clear(&options->panel);
    g_strfreev(options->only);
    g_strfreev(options->skip);
    g_strfreev(options->known);
    g_free(options->out);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

static char **parse(int argc, const char **argv, Options *options, GError **error) {
    const struct poptOption table[] = {
        {"only", 0, POPT_ARG_ARGV, (void *)&options->only, 0,
         "run the cases whose names hold this text, or match it with * and ?; may be repeated", "PATTERN"},
        {"skip", 0, POPT_ARG_ARGV, (void *)&options->skip, 0, "leave such cases out; may be repeated", "PATTERN"},
        {"expectations", 0, POPT_ARG_ARGV, (void *)&options->known, 0,
         "the subjects' known failures, which must fail; may be repeated", "FILE"},
        {"out", 'o', POPT_ARG_STRING, (void *)&options->out, 0, "write junit.xml, the table and the failing cases here",
         "DIR"},
        {"list", 0, POPT_ARG_NONE, &options->list, 0, "print the cases' names, and run none", NULL},
        {"record", 0, POPT_ARG_NONE, &options->record, 0,
         "write what the oracle does (default: " RECORDING_ORACLE ") beside the cases, as what is expected", NULL},
        panel_options(&options->panel),
        POPT_TABLEEND,
    };
    g_auto(GStrv) operands = command_parse(&conform_command, argc, argv, table, error);
    if (!operands) return NULL;
    if (g_strv_length(operands) > 1) {
        fail(error, "conform takes one folder, not also '%s'", operands[1]);
    } else if (options->record && (options->panel.subjects || options->known || options->out)) {
        fail(error, "--record runs only the oracle, so it takes no --subject, --expectations or --out");
    } else {
        return g_steal_pointer(&operands);
    }
    return NULL;
}

static bool record(Options *options, Suite *suite, GError **error) {
    /* A panel always has a subject. */
    PanelOptions *jvms = &options->panel;
    jvms->subjects = g_strdupv((char *[]){jvms->oracle ? jvms->oracle : RECORDING_ORACLE, NULL});
    g_clear_pointer(&jvms->oracle, g_free);
    g_autoptr(Panel) panel = panel_open(jvms, error);
    if (!panel || !suite_load(suite, panel->workspace, error) ||
        !conformance_record(panel, suite, panel->subjects.items[0], error) || !expectations_write(suite, error)) {
        return false;
    }
    size_t count = 0;
    VEC_FOREACH (entry, suite->cases) count += entry->selected;
    console_result("Recorded %zu case%s from %s.", count, plural(count), jvms->subjects[0]);
    return true;
}

static bool all_recorded(const Suite *suite, GError **error) {
    VEC_FOREACH (entry, suite->cases) {
        if (!entry->selected || entry->expected) continue;
        return fail(error, "nothing is recorded for %s in %s; use --record, or compare live with --oracle hotspot",
                    entry->name, entry->expectation);
    }
    return true;
}

static bool make_output_folder(const char *path, GError **error) {
    return make_folder(path, error) && (access(path, W_OK) == 0 || fail_errno(error, "cannot write in %s", path));
}

static Status test(const Options *options, Suite *suite, GError **error) {
    g_autoptr(GHashTable) known = failures_read(options->known, suite, error);
    if (!known || (!options->panel.oracle && !all_recorded(suite, error))) return STATUS_TROUBLE;
    if (options->out && !make_output_folder(options->out, error)) return STATUS_TROUBLE;
    g_autoptr(Panel) panel = panel_open(&options->panel, error);
    if (!panel || !suite_load(suite, panel->workspace, error)) return STATUS_TROUBLE;
    if (panel->oracle && !conformance_record(panel, suite, panel->oracle, error)) return STATUS_TROUBLE;
    g_auto(Conformance) conformance = {panel, suite, known, NULL};
    bool complete = conformance_run(&conformance, error);
    publish_to_console(&conformance);
    if (options->out && !publish_to_folder(&conformance, options->out, complete ? error : NULL)) return STATUS_TROUBLE;
    size_t surprises =
        conformance_count(&conformance, GRADE_FAILED) + conformance_count(&conformance, GRADE_UNEXPECTED_PASS);
    return surprises ? STATUS_DIFFERENCE : STATUS_CLEAN;
}

static Status run(int argc, const char **argv, GError **error) {
    g_auto(Options) options = {.panel = {.default_timeout = CASE_SECONDS, .oracle_optional = true}};
    g_auto(GStrv) operands = parse(argc, argv, &options, error);
    if (!operands) return STATUS_TROUBLE;
    g_autofree char *folder = *operands ? g_strdup(*operands) : installed_path("share/jvmdiff/corpus");
    g_auto(Suite) suite = {0};
    if (!suite_find(folder, &suite, error) || !suite_select(&suite, options.only, options.skip, error)) {
        return STATUS_TROUBLE;
    }
    if (options.list) {
        VEC_FOREACH (entry, suite.cases) {
            if (entry->selected) console_result("%s", entry->name);
        }
        return STATUS_CLEAN;
    }
    bool live = options.panel.oracle && !options.record;
    if (!live && !expectations_read(&suite, error)) return STATUS_TROUBLE;
    if (options.record) return record(&options, &suite, error) ? STATUS_CLEAN : STATUS_TROUBLE;
    return test(&options, &suite, error);
}

const Command conform_command = {
    "conform",
    "[DIR]",
    "Run the conformance suite, or your own folder of cases, against what is expected",
    "  jvmdiff conform\n"
    "  jvmdiff conform --subject ./myjvm --expectations known.txt --out results\n"
    "  jvmdiff conform --subject hotspot:int --subject hotspot:zero --only 6.5\n"
    "  jvmdiff conform my-cases --record\n",
    run,
};
