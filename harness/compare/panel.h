/* The JVMs of one run, and the options that every command that compares takes. */
#pragma once

#include "harness/cli/command.h"
#include "oracle/process/workspace.h"
#include "oracle/run/jvm.h"
#include "vm/base/vector.h"

enum { MOST_JOBS = 1024 };

typedef struct {
    double default_timeout; /* these three are the command's to set */
    bool oracle_optional;   /* there is an oracle only if --oracle names one */
    bool subjects_untried;  /* the command calls examine_jvm on them itself */
    char *oracle, **subjects, *timeout, *jobs;
    int isolate, strict, no_sandbox;
    char timeout_help[64];
    struct poptOption table[8];
} PanelOptions;

/* The entry for a command's option table that brings in --oracle, --subject, --timeout, --jobs, --isolate, --strict and
 * --no-sandbox. */
struct poptOption panel_options(PanelOptions *options);
void panel_options_clear(PanelOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PanelOptions, panel_options_clear)

typedef struct {
    Workspace *workspace;
    char *support;                 /* the runner's class path */
    Jvm *oracle, *restless_oracle; /* see jvm_restless */
    VEC(Jvm *) subjects;
    GPtrArray *jvms;    /* owns those above, and any that panel_add_jvm made */
    Jvm *frugal_oracle; /* see jvm_frugal */
    double timeout;     /* for one case, in seconds */
    unsigned jobs;
    bool strict, isolate, all_presets;
    bool compiles; /* some JVM does */
} Panel;

/* Makes the workspace, catches Ctrl-C, and tries each JVM. Has to come before any thread. Returns NULL on failure. */
Panel *panel_open(const PanelOptions *options, GError **error);
/* Returns once no child is left. Free the benches first. */
void panel_close(Panel *panel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Panel, panel_close)

/* Tries a further JVM, which benches can run though it is no subject. Returns NULL on failure. */
Jvm *panel_add_jvm(Panel *panel, const char *name, GError **error);
