#include "harness/doctor/doctor.h"
#include "harness/cli/console.h"
#include "harness/commands/commands.h"

enum { CASE_TIMEOUT_SECONDS = 2 };

static Status run(int argc, const char **argv, GError **error) {
    g_auto(PanelOptions) jvms = {.default_timeout = CASE_TIMEOUT_SECONDS};
    const struct poptOption table[] = {panel_options(&jvms), POPT_TABLEEND};
    g_auto(GStrv) operands = command_parse(&doctor_command, argc, argv, table, error);
    if (!operands) return STATUS_TROUBLE;
    jvms.subjects_untried = true;
    g_autoptr(Panel) panel = panel_open(&jvms, error);
    if (!panel) return STATUS_TROUBLE;
    Status gravest = STATUS_CLEAN;
    VEC_FOREACH (subject, panel->subjects) {
        Status status = doctor_examine(panel, *subject);
        gravest = MAX(gravest, status);
    }
    return gravest;
}

const Command doctor_command = {
    .name = "doctor",
    .summary = "Try a JVM feature by feature, and print the options that suit it",
    .examples = "  jvmdiff doctor\n"
                "  jvmdiff doctor --subject './myjvm --quiet'\n",
    .run = run,
};
