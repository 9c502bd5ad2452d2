/* What every command of jvmdiff has in common: its entry, its options and help, and its exit statuses. */
#pragma once

#include "oracle/failure.h"

#include <popt.h>
#include <stdint.h>

typedef enum {
    STATUS_CLEAN,
    STATUS_DIFFERENCE, /* a new one */
    STATUS_TROUBLE,    /* the job could not be done */
} Status;

typedef struct {
    const char *name;
    const char *operands; /* as in the usage line, in brackets if optional; or NULL if the command takes none */
    const char *summary;
    const char *examples; /* lines, each ending in a newline */
    /* `argv[0]` is the command's name. An error is printed by the caller, and makes the status STATUS_TROUBLE. */
    Status (*run)(int argc, const char **argv, GError **error);
} Command;

/* Reads the options into the table's variables, and returns the operands, of which there is at least one if the command
 * takes any; free them with g_strfreev. Returns NULL on failure. --help prints the help and exits. */
char **command_parse(const Command *command, int argc, const char **argv, const struct poptOption *options,
                     GError **error);

/* These read the text of an option, and leave `value` alone where that is NULL. */
bool option_count(const char *option, const char *text, uint64_t least, uint64_t most, uint64_t *value, GError **error);
bool option_seconds(const char *option, const char *text, double *value, GError **error);
