/* Turns case sources into class files, through asmtools and javac. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/process/workspace.h"

bool is_source(const char *path);

/* Compiles the sources among `files`, and adds the resulting files to `compiled`. Java may use what was assembled, and
 * other sources from the folder `source_path`, unless that is NULL. */
bool compile_sources(Workspace *workspace, const Case *files, const char *source_path, Case *compiled, GError **error);
