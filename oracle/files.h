/* Files and folders, with failures that name the path. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/failure.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Makes the folder and its parents, where they are missing. */
bool make_folder(const char *path, GError **error);
/* Writes `folder/name` in place, making the folders on the way. */
bool write_file(const char *folder, const char *name, Bytes bytes, GError **error);
/* Writes a file atomically. A negative `length` means up to the NUL. */
bool replace_file(const char *path, const char *contents, gssize length, GError **error);
/* The same for a path that the user gave. A link stays one, and a pipe or a device is written to. The text ends in a
 * NUL. */
bool replace_named_file(const char *path, const char *text, GError **error);

/* Removes whatever it can of a tree, and follows no link. */
void remove_tree(const char *path);
/* In byte order. */
void sort_names(GPtrArray *names);
/* The names in a folder, sorted. Returns NULL on failure. */
GPtrArray *list_folder(const char *path, GError **error);

/* The path of one of jvmdiff's own files, such as "bin/jvmdiff-java", in the build folder or wherever this executable
 * is installed. The caller frees it. */
char *installed_path(const char *relative);

/* Writes each member of the case under `folder` as its name plus `suffix`, where a class path looks for it. A name that
 * would lead elsewhere, or that no file can have, is written as a hash of itself instead. */
bool write_case(const char *folder, const Case *test_case, const char *suffix, GError **error);
/* The relative path that write_case gives a member. The caller frees it. */
char *member_file_name(const char *name, const char *suffix);

/* Between file names and the names in class files, which write a character past U+FFFF as two (JVMS 4.4.7). The caller
 * frees the result. */
char *modified_utf8(const char *text);
char *plain_utf8(const char *text);

static inline Bytes text_bytes(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }
