/* Turns case sources into class files, through asmtools and javac. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/process/workspace.h"

bool is_source(const char *path);

/* Compiles the sources among `files` into `compiled`, which must be empty. Java may use what was assembled, and
 * other sources from the folder `source_path`, unless that is NULL. */
bool compile_sources(Workspace *workspace, const Case *files, const char *source_path, Case *compiled, GError **error);

typedef struct {
    const Case *files;
    Case *compiled;
    GError *error; /* why these sources do not compile; the caller's to free */
} Compilation;

/* The same for many cases, in one JVM, and for none that was compiled before. Returns false only if the compilers
 * cannot be run. */
bool compile_many(Workspace *workspace, Compilation *compilations, size_t count, GError **error);
