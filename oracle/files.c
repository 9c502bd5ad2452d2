#include "oracle/files.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

enum { OPEN_FOLDERS = 16, LONGEST_RELATIVE_PATH = 2048 };

bool make_folder(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 || fail_errno(error, "cannot make the folder %s", path);
}

bool write_file(const char *folder, const char *name, Bytes bytes, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    return make_folder(parent, error) &&
           g_file_set_contents_full(path, bytes.length ? (const char *)bytes.data : "", (gssize)bytes.length,
                                    G_FILE_SET_CONTENTS_NONE, 0666, error);
}

/* GLib's message names its temporary file, and ends with the system's reason. */
bool replace_file(const char *path, const char *contents, gssize length, GError **error) {
    g_autoptr(GError) problem = NULL;
    if (g_file_set_contents(path, contents, length, &problem)) return true;
    const char *reason = g_strrstr(problem->message, ": ");
    return fail(error, "cannot write %s%s", path, reason ? reason : "");
}

bool replace_named_file(const char *path, const char *text, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *target = realpath(path, NULL);
        return replace_file(target ? target : path, text, -1, error);
    }
    FILE *stream = fopen(path, "we");
    bool written = stream && fputs(text, stream) >= 0;
    return (stream && fclose(stream) == 0 && written) || fail_errno(error, "cannot write %s", path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)remove(path);
    return 0;
}

void remove_tree(const char *path) { nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS); }

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void sort_names(GPtrArray *names) { g_ptr_array_sort(names, compare_names); }

GPtrArray *list_folder(const char *path, GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder) return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));) g_ptr_array_add(names, g_strdup(name));
    sort_names(names);
    return names;
}

char *installed_path(const char *relative) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_build_filename(self ? self : "bin/jvmdiff", "../..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

static bool is_safe_relative_path(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, "..") || strlen(*part) > NAME_MAX) return false;
    }
    return *path && strlen(path) <= LONGEST_RELATIVE_PATH;
}

char *modified_utf8(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
    GString *out = g_string_new(NULL);
    for (const gunichar2 *unit = units; *unit; unit++) g_string_append_unichar(out, *unit);
    return g_string_free(out, false);
}

static bool is_surrogate(const char *at, uint8_t half) {
    return (uint8_t)at[0] == 0xed && (at[1] & 0xf0) == half && (at[2] & 0xc0) == 0x80;
}

char *plain_utf8(const char *text) {
    GString *out = g_string_new(NULL);
    while (*text) {
        if (is_surrogate(text, 0xa0) && is_surrogate(text + 3, 0xb0)) {
            gunichar high = g_utf8_get_char(text) - 0xd800;
            g_string_append_unichar(out, 0x10000 + (high << 10) + (g_utf8_get_char(text + 3) - 0xdc00));
            text += 6;
        } else {
            g_string_append_c(out, *text++);
        }
    }
    return g_string_free(out, false);
}

char *member_file_name(const char *name, const char *suffix) {
    g_autofree char *stem = plain_utf8(name);
    g_autofree char *path = g_strconcat(stem, suffix, NULL);
    if (is_safe_relative_path(path)) return g_steal_pointer(&path);
    return g_strdup_printf("unnamable-%016llx%s", (unsigned long long)XXH3_64bits(path, strlen(path)), suffix);
}

bool write_case(const char *folder, const Case *test_case, const char *suffix, GError **error) {
    if (!make_folder(folder, error)) return false;
    VEC_FOREACH (member, test_case->classes) {
        g_autofree char *name = member_file_name(member->name, suffix);
        if (!write_file(folder, name, member->bytes, error)) return false;
    }
    return true;
}
