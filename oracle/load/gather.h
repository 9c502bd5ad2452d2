/* Collects the files of a folder or a jar, within the limits on a case's size. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

enum { MOST_CASE_FILES = 200000, MOST_CASE_MEGABYTES = 512, MOST_FOLDER_DEPTH = 64 };

/* Each of these adds to `files` under relative paths, in byte order of those where the source has no order of its own.
 */
bool gather_file(const char *path, const char *name, Case *files, GError **error);
/* Hidden files and folders, and links to folders, are passed over. */
bool gather_folder(const char *path, Case *files, GError **error);
bool gather_jar(const char *path, Case *files, GError **error);
bool gather_jar_bytes(Bytes bytes, Case *files, GError **error);

/* In any letter case. */
bool has_extension(const char *path, const char *extension);
/* Of a path that has one. The caller frees the result. */
char *without_extension(const char *path);
