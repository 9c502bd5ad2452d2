/* A case, and how it is to be driven. */
#pragma once

#include "fuzz/model/case.h"

#include <glib.h>
#include <stdbool.h>

/* A class that probes report through. It is in the case, but is no part of what is tested. */
#define UNDRIVEN_CLASS_PREFIX "jvmdiff/"

typedef enum {
    DEPTH_LINK,     /* classes are defined and linked, and no code runs */
    DEPTH_QUICK,    /* initialisers, a few calls of each public static method, and the statics */
    DEPTH_THOROUGH, /* all that first, then many calls of every member that is not private, and private statics too */
} Depth;

typedef enum {
    VENUE_SHARED,       /* in a JVM that runs case after case */
    VENUE_FRESH,        /* in a process of its own, as a user would run it */
    VENUE_FRESH_DRIVEN, /* in a process of its own, but a program too runs under a driver, so that its probes can report
                         */
} Venue;

/* Everything here is borrowed. */
typedef struct {
    const Case *classes;
    const Case *resources;  /* other files on a program's class path, or NULL */
    const char *main_class; /* of a program, or NULL */
    Depth depth;            /* where there is no main class */
    const char *only_class; /* the one class to take, or NULL for all */
    bool brief;             /* at DEPTH_THOROUGH, the further members are called only once */
    GHashTable *left_out;   /* members not to call or read, by step_member_key; or NULL */
    bool twice;             /* then a JVM that compiles on request does so, and every call is made again */
    Venue venue;
    double timeout; /* in seconds */
    bool interruptible;
} Trial;
