/* Derives a class from a class file (JVMS 5.3.5). */
#pragma once

#include "vm/classes/class.h"

typedef struct {
    Loader *loader;
    const char *name;   /* the expected internal name, or NULL for any; for a hidden class, the name to give it */
    Bytes bytes;        /* outside the heap; they are copied */
    const char *source; /* for messages, or NULL */
    Handle protection_domain;
    bool from_image; /* the bytes are the JDK's own, and are given up to the class */
    bool hidden;
    bool strong;      /* a hidden class that lives as long as its loader */
    Class *nest_host; /* the nest that a hidden class joins, or NULL */
    Handle class_data;
} Definition;

/* Returns NULL with an exception pending. May collect. Hold a hidden class's mirror at once: nothing else does. */
Class *define_class(Thread *thread, const Definition *definition);

/* Throws what the parser or the verifier reported. */
void throw_class_error(Thread *thread, const ClassError *error);
