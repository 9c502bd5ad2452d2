#include "harness/cli/command.h"

#include "vm/base/jdk.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SECONDS = 366 * 24 * 3600 };

typedef struct poptContext_s PoptContext;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PoptContext, poptFreeContext)

static _Noreturn void show_help(const Command *command, poptContext context) {
    g_autofree char *usage = g_strdup_printf("%s [OPTION...] %s\n\n%s.\n", command->name,
                                             command->operands ? command->operands : "", command->summary);
    poptSetOtherOptionHelp(context, usage);
    poptPrintHelp(context, stdout, 0);
    printf("\nExamples:\n%s", command->examples);
    exit(STATUS_CLEAN);
}

char **command_parse(const Command *command, int argc, const char **argv, const struct poptOption *options,
                     GError **error) {
    int help = 0;
    const struct poptOption table[] = {
        {NULL, 0, POPT_ARG_INCLUDE_TABLE, (void *)options, 0, NULL, NULL},
        {"help", 'h', POPT_ARG_NONE, &help, 0, "show this help", NULL},
        POPT_TABLEEND,
    };
    g_autofree const char **arguments = g_memdup2(argv, (argc + 1) * sizeof *argv);
    arguments[0] = "jvmdiff";
    g_autoptr(PoptContext) context = poptGetContext("jvmdiff", argc, arguments, table, POPT_CONTEXT_NO_EXEC);
    int result = poptGetNextOpt(context);
    if (help) show_help(command, context);
    const char **operands = poptGetArgs(context);
    if (result < -1) {
        fail(error, "%s: %s; see jvmdiff %s --help", poptBadOption(context, 0), poptStrerror(result), command->name);
    } else if (operands && !command->operands) {
        fail(error, "%s takes only options, not '%s'; see jvmdiff %s --help", command->name, *operands, command->name);
    } else if (!operands && command->operands && *command->operands != '[') {
        fail(error, "%s needs %s; see jvmdiff %s --help", command->name, command->operands, command->name);
    } else if (!g_file_test(JDK_LAUNCHER_LIBRARY, G_FILE_TEST_EXISTS)) {
        fail(error, JDK_IS_MISSING);
    } else {
        return operands ? g_strdupv((char **)operands) : g_new0(char *, 1);
    }
    return NULL;
}

bool option_count(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value,
                  GError **error) {
    if (!text || g_ascii_string_to_unsigned(text, 10, least, most, value, NULL)) return true;
    return fail(error, "%s takes a whole number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT ", not '%s'", option,
                least, most, text);
}

bool option_seconds(const char *option, const char *text, double *value, GError **error) {
    if (!text) return true;
    char *end;
    *value = g_ascii_strtod(text, &end);
    if (!*end && *value > 0 && *value <= MOST_SECONDS) return true;
    return fail(error, "%s takes a number of seconds above 0 and up to a year's, not '%s'", option, text);
}
