/* A JVM under test: a preset, or any command that takes java's arguments. */
#pragma once

#include "oracle/failure.h"

#define DEFAULT_ORACLE "hotspot"
#define DEFAULT_SUBJECT "vm"
#define CHECKED_SUBJECT "vm:checked"

typedef enum {
    JVM_COMMAND,
    JVM_HOTSPOT,
    JVM_OWN, /* held to HotSpot's choices where the specification leaves one */
} JvmKind;

typedef struct {
    const char *name, *description;
    JvmKind kind;
    const char *flags;
    bool compiles; /* see Trial.twice */
} Preset;

/* Ends with a preset that has no name. */
extern const Preset presets[];

typedef struct {
    char *name; /* as the user gave it */
    char **command;
    JvmKind kind;
    bool compiles;
    bool isolated; /* every case gets a process of its own */
    /* The rest is found by examine_jvm. The versions stay NULL and 0 for a JVM that cannot run the runner. */
    char *version;
    char *why_isolated; /* how the runner failed, or NULL */
    unsigned newest_class_version;
    double start_seconds;
} Jvm;

const Preset *preset_find(const char *name);

/* `among_presets` says that every JVM of the run is a preset, so that flags may change what programs print: a command
 * line gets no flags, and has to see the same as the rest. Returns NULL if there is no such program. */
Jvm *jvm_new(const char *name, bool among_presets, GError **error);
/* A copy that, as far as flags can see to it, gives objects other identity hashes. */
Jvm *jvm_restless(const Jvm *jvm);
/* A copy with far less stack and heap than any JVM has by default, or NULL if no flags for that are known. It exits
 * once its heap is full, as a case that catches the error would seem to need little. */
Jvm *jvm_frugal(const Jvm *jvm);
void jvm_free(Jvm *jvm);

/* A loaded machine is slow to start a JVM, and that is no fault of the case. */
static inline double jvm_start_allowance(const Jvm *jvm) { return 3 * jvm->start_seconds + 0.1; }
/* After this long, it is not going to start. */
static inline double jvm_patient_start_seconds(const Jvm *jvm) { return 10 * jvm_start_allowance(jvm) + 5; }
/* The message for a JVM that did start once, for the caller to free. */
char *jvm_lost(const Jvm *jvm, bool sandboxed, const char *problem);

/* The JVM's command, then `-cp class_path` and the further arguments up to a NULL. The caller frees it. */
char **jvm_command(const Jvm *jvm, const char *class_path, ...) G_GNUC_NULL_TERMINATED;

/* The words as a shell is to be given them. The caller frees the line. */
char *command_line(char *const *command);
