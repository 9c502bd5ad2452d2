#include "harness/compare/panel.h"

#include "oracle/process/interrupt.h"
#include "oracle/run/examine.h"
#include "oracle/run/support.h"

#include <sched.h>

/* A JVM's first start may be slow: a wrapper may have to build or fetch something. */
static double first_start_seconds(double timeout) { return MIN(5 + 12.5 * timeout, MAX(30, timeout)); }

/* GLib counts the machine's cores, also those that taskset or a container withholds. */
static unsigned usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : g_get_num_processors();
}

struct poptOption panel_options(PanelOptions *options) {
    g_snprintf(options->timeout_help, sizeof options->timeout_help, "the time that one case may take (default: %g)",
               options->default_timeout);
    const struct poptOption table[COUNT_OF(options->table)] = {
        {"subject", 0, POPT_ARG_ARGV, (void *)&options->subjects, 0,
         "a JVM to test; may be repeated (default: " DEFAULT_SUBJECT ")", "JVM"},
        {"oracle", 0, POPT_ARG_STRING, (void *)&options->oracle, 0,
         options->oracle_optional ? "the JVM to compare with" : "the JVM to compare with (default: " DEFAULT_ORACLE ")",
         "JVM"},
        {"timeout", 0, POPT_ARG_STRING, (void *)&options->timeout, 0, options->timeout_help, "SECONDS"},
        {"jobs", 'j', POPT_ARG_STRING, (void *)&options->jobs, 0, "cases to run at once (default: one a core)", "N"},
        {"isolate", 0, POPT_ARG_NONE, &options->isolate, 0, "start the subjects anew for each case", NULL},
        {"strict", 0, POPT_ARG_NONE, &options->strict, 0, "hold subjects to the oracle's choices too", NULL},
        {"no-sandbox", 0, POPT_ARG_NONE, &options->no_sandbox, 0, "let JVMs write anywhere and use TCP", NULL},
        POPT_TABLEEND,
    };
    memcpy(options->table, table, sizeof table);
    return (struct poptOption){NULL, 0, POPT_ARG_INCLUDE_TABLE, options->table, 0, "The JVMs:", NULL};
}

void panel_options_clear(PanelOptions *options) {
    g_free(options->oracle);
    g_strfreev(options->subjects);
    g_free(options->timeout);
    g_free(options->jobs);
}

static Jvm *add_jvm(Panel *panel, const char *name, bool isolated, bool tried, GError **error) {
    Jvm *jvm = jvm_new(name, panel->all_presets, error);
    if (!jvm) return NULL;
    g_ptr_array_add(panel->jvms, jvm);
    jvm->isolated = isolated;
    panel->compiles |= jvm->compiles;
    double seconds = first_start_seconds(panel->timeout);
    return !tried || examine_jvm(jvm, panel->workspace, panel->support, seconds, error) ? jvm : NULL;
}

Jvm *panel_add_jvm(Panel *panel, const char *name, GError **error) {
    return add_jvm(panel, name, panel->isolate, true, error);
}

static bool add_jvms(Panel *panel, const PanelOptions *options, GError **error) {
    const char *oracle = options->oracle || options->oracle_optional ? options->oracle : DEFAULT_ORACLE;
    char **subjects = options->subjects ? options->subjects : (char *[]){DEFAULT_SUBJECT, NULL};
    panel->all_presets = !oracle || preset_find(oracle);
    for (char **name = subjects; *name; name++) panel->all_presets &= preset_find(*name) != NULL;
    if (oracle && !(panel->oracle = add_jvm(panel, oracle, false, true, error))) return false;
    if (oracle) g_ptr_array_add(panel->jvms, panel->restless_oracle = jvm_restless(panel->oracle));
    if (oracle) panel->frugal_oracle = jvm_frugal(panel->oracle);
    for (char **name = subjects; *name; name++) {
        Jvm *subject = add_jvm(panel, *name, panel->isolate, !options->subjects_untried, error);
        if (!subject) return false;
        VEC_PUSH(panel->subjects, subject);
    }
    return true;
}

Panel *panel_open(const PanelOptions *options, GError **error) {
    uint64_t jobs = usable_cores();
    double timeout = options->default_timeout;
    if (!option_count("--jobs", options->jobs, 1, MOST_JOBS, &jobs, error) ||
        !option_seconds("--timeout", options->timeout, &timeout, error)) {
        return NULL;
    }
    Workspace *workspace = workspace_open(!options->no_sandbox, error);
    if (!workspace) return NULL;
    interrupt_catch();
    g_autoptr(Panel) panel = xcalloc(1, sizeof *panel);
    *panel = (Panel){.workspace = workspace,
                     .support = g_build_filename(workspace->root, "support", NULL),
                     .jvms = g_ptr_array_new_with_free_func((GDestroyNotify)jvm_free),
                     .timeout = timeout,
                     .jobs = (unsigned)jobs,
                     .strict = options->strict,
                     .isolate = options->isolate};
    if (!support_write(panel->support, SUPPORT_RUNNER, error) || !add_jvms(panel, options, error)) return NULL;
    return g_steal_pointer(&panel);
}

void panel_close(Panel *panel) {
    workspace_close(panel->workspace);
    g_ptr_array_unref(panel->jvms);
    g_clear_pointer(&panel->frugal_oracle, jvm_free);
    VEC_FREE(panel->subjects);
    g_free(panel->support);
    g_free(panel);
}
