#include "harness/cli/console.h"
#include "harness/commands/commands.h"
#include "harness/version.h"
#include "oracle/run/jvm.h"

#include <signal.h>
#include <stdio.h>

static const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "harness/commands/commands.def"
#undef COMMAND
    NULL,
};

static void show_help(void) {
    printf(
        "Usage: jvmdiff COMMAND [OPTION...]\n\nFinds, shrinks and explains disagreements between JVMs.\n\nCommands:\n");
    for (size_t i = 0; commands[i]; i++) printf("  %-18s%s\n", commands[i]->name, commands[i]->summary);
    printf("\nA JVM is a command line that takes java's arguments, or one of these presets:\n");
    for (const Preset *preset = presets; preset->name; preset++)
        printf("  %-18s%s\n", preset->name, preset->description);
    printf("\nExit status: 0 no new difference, 1 a new difference, 2 the job could not be done.\n"
           "`jvmdiff COMMAND --help` gives a command's options and examples, and `jvmdiff --version` the release.\n");
}

static Status dispatch(int argc, const char **argv, GError **error) {
    for (size_t i = 0; argc && commands[i]; i++) {
        if (g_str_equal(argv[0], commands[i]->name)) return commands[i]->run(argc, argv, error);
    }
    if (!argc) {
        fail(error, "no command given; see jvmdiff --help");
    } else if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        show_help();
    } else if (g_str_equal(argv[0], "--version")) {
        puts("jvmdiff " JVMDIFF_VERSION);
    } else {
        fail(error, "there is no command '%s'; see jvmdiff --help", argv[0]);
    }
    return STATUS_CLEAN;
}

int main(int argc, const char **argv) {
    /* A write past a limit on file size is to fail as one to a full disk does. */
    (void)signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GError) error = NULL;
    Status status = dispatch(argc - 1, argv + 1, &error);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !error) fail(&error, "cannot write to standard output");
    if (error) console_problem("%s", error->message);
    return (int)(error ? STATUS_TROUBLE : status);
}
