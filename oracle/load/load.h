/* Reads a case from what a user names: a class file, a folder, a jar, .java, .jasm or .jcod source, or an
 * engine's input. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/process/workspace.h"

typedef struct {
    Case classes;
    Case resources;   /* the other files of a folder or jar */
    char *main_class; /* NULL unless it is a program */
} LoadedCase;

/* `loaded` is zeroed at first, and is the caller's to clear either way. Source is compiled in the workspace. */
bool load_case(Workspace *workspace, const char *path, LoadedCase *loaded, GError **error);

/* Whether these files of a folder hold a class, so that sources among them are passed over. */
bool holds_classes(const Case *files);
/* The same as load_case, for files that hold their classes already. `path` is for messages. */
bool load_compiled(const Case *files, const char *path, LoadedCase *loaded, GError **error);

void loaded_case_clear(LoadedCase *loaded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadedCase, loaded_case_clear)
