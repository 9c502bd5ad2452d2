#include "harness/commands/commands.h"
#include "harness/report/page.h"
#include "harness/trace/run.h"
#include "harness/trace/text.h"
#include "oracle/embed.h"
#include "oracle/files.h"
#include "oracle/load/load.h"
#include "oracle/process/interrupt.h"

EMBED_FILE(trace_style, "harness/trace/trace.css")
EMBED_FILE(trace_script, "harness/trace/trace.js")

enum { TIMEOUT_SECONDS = 60 };

typedef struct {
    TraceSettings settings;
    char *steps, *timeout, *html;
    int as_json, registers, no_sandbox;
} Options;

static void options_clear(Options *options) {
    g_strfreev(options->settings.included);
    g_strfreev(options->settings.methods);
    g_free(options->steps);
    g_free(options->timeout);
    g_free(options->html);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

typedef struct {
    const Options *options;
    TraceText text;
    GString *page_data; /* the start of a JSON array */
    bool has_steps;
} Output;

static void show_record(const json_t *record, void *user) {
    Output *output = user;
    const Options *options = output->options;
    output->has_steps |= record_is(record, "step");
    g_autofree char *json =
        options->as_json || options->html ? json_dumps(record, JSON_COMPACT | JSON_ENSURE_ASCII) : NULL;
    if (options->html) g_string_append_printf(output->page_data, "%s%s", output->page_data->len ? ",\n" : "[", json);
    if (options->as_json) puts(json);
    if (json) return;
    g_autofree char *text = trace_text(&output->text, record);
    (void)fputs(text, stdout);
}

static bool write_page(const char *path, GString *data, GError **error) {
    Page page = {"jvmdiff trace", "Without --html, jvmdiff trace prints the same facts as text.", trace_style(),
                 trace_script()};
    g_autofree char *html = page_html(&page, g_string_append_c(data, ']')->str);
    return replace_named_file(path, html, error);
}

static bool trace_case(Workspace *workspace, const char *path, const Options *options, double timeout, GError **error) {
    g_auto(LoadedCase) loaded = {0};
    if (!load_case(workspace, path, &loaded, error)) return false;
    Trial trial = {.classes = &loaded.classes,
                   .resources = &loaded.resources,
                   .main_class = loaded.main_class,
                   .depth = DEPTH_THOROUGH,
                   .venue = VENUE_FRESH,
                   .timeout = timeout,
                   .interruptible = true};
    g_autoptr(GString) page_data = g_string_new(NULL);
    g_autoptr(GError) trouble = NULL;
    Output output = {.options = options, .page_data = page_data};
    trace_run(workspace, &trial, &options->settings, show_record, &output, &trouble);
    trace_text_clear(&output.text);
    if (options->html && output.has_steps && !write_page(options->html, page_data, error)) return false;
    return !trouble || fail(error, "%s: %s", path, trouble->message);
}

static Status run(int argc, const char **argv, GError **error) {
    g_auto(Options) options = {.settings.steps = DEFAULT_STEPS};
    const struct poptOption table[] = {
        {"json", 0, POPT_ARG_NONE, &options.as_json, 0, "print lines of JSON", NULL},
        {"html", 0, POPT_ARG_STRING, (void *)&options.html, 0, "write a page that steps through the run", "FILE"},
        {"registers", 0, POPT_ARG_NONE, &options.registers, 0,
         "show the fast mode's register code too, with the dispatches of both modes", NULL},
        {"method", 0, POPT_ARG_ARGV, (void *)&options.settings.methods, 0,
         "show only calls of this method, with all below them; may be repeated", "[CLASS.]NAME"},
        {"include", 0, POPT_ARG_ARGV, (void *)&options.settings.included, 0,
         "show this class or package of the JDK too; may be repeated", "NAME"},
        {"steps", 0, POPT_ARG_STRING, (void *)&options.steps, 0,
         "cut the run after so many instructions (default: 10000)", "N"},
        {"timeout", 0, POPT_ARG_STRING, (void *)&options.timeout, 0, "the time that the run may take (default: 60)",
         "SECONDS"},
        {"no-sandbox", 0, POPT_ARG_NONE, &options.no_sandbox, 0, "let the case write anywhere and use TCP", NULL},
        POPT_TABLEEND,
    };
    double timeout = TIMEOUT_SECONDS;
    g_auto(GStrv) paths = command_parse(&trace_command, argc, argv, table, error);
    if (!paths || (paths[1] && !fail(error, "trace takes one case")) ||
        !option_count("--steps", options.steps, 1, MOST_STEPS, &options.settings.steps, error) ||
        !option_seconds("--timeout", options.timeout, &timeout, error)) {
        return STATUS_TROUBLE;
    }
    options.settings.registers = options.registers;
    Workspace *workspace = workspace_open(!options.no_sandbox, error);
    if (!workspace) return STATUS_TROUBLE;
    interrupt_catch();
    bool traced = trace_case(workspace, paths[0], &options, timeout, error);
    workspace_close(workspace);
    return traced ? STATUS_CLEAN : STATUS_TROUBLE;
}

const Command trace_command = {
    .name = "trace",
    .operands = "CASE",
    .summary = "Show a case's frames on jvmdiff's own JVM, instruction by instruction",
    .examples = "  jvmdiff trace Main.java\n"
                "  jvmdiff trace app.jar --method Parser.parse --include java.util.ArrayList --html parse.html\n"
                "  jvmdiff trace Sum.jasm --registers --json\n",
    .run = run,
};
