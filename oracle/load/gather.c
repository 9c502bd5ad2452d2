#include "oracle/load/gather.h"

#include "oracle/files.h"

#include <sys/stat.h>
#include <zip.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

static const uint64_t MOST_CASE_BYTES = (uint64_t)MOST_CASE_MEGABYTES << 20;

bool has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

char *without_extension(const char *path) { return g_strndup(path, strrchr(path, '.') - path); }

static bool within_limits(const char *path, uint64_t count, uint64_t bytes, GError **error) {
    if (count <= MOST_CASE_FILES && bytes <= MOST_CASE_BYTES) return true;
    return fail(error, "%s: a case may hold at most %d files and %d MB", path, MOST_CASE_FILES, MOST_CASE_MEGABYTES);
}

bool gather_file(const char *path, const char *name, Case *files, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0) return fail_errno(error, "cannot read %s", path);
    if (!S_ISREG(status.st_mode)) return fail(error, "%s is not a regular file", path);
    if (!within_limits(path, files->classes.count + 1, files->arena.size + status.st_size, error)) return false;
    g_autofree char *data = NULL;
    size_t length;
    if (!g_file_get_contents(path, &data, &length, error)) return false;
    g_autofree char *encoded = modified_utf8(name);
    case_add(files, encoded, (Bytes){(const uint8_t *)data, length});
    return true;
}

static bool gather_below(const char *folder, const char *prefix, int depth, Case *files, GError **error) {
    if (depth > MOST_FOLDER_DEPTH) return fail(error, "%s is over %d folders deep", folder, MOST_FOLDER_DEPTH);
    g_autoptr(GPtrArray) names = list_folder(folder, error);
    if (!names) return false;
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (name[0] == '.') continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *relative = g_build_filename(prefix, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            if (!gather_file(path, relative, files, error)) return false;
        } else if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            if (!gather_below(path, relative, depth + 1, files, error)) return false;
        }
    }
    return true;
}

bool gather_folder(const char *path, Case *files, GError **error) { return gather_below(path, "", 0, files, error); }

static bool gather_entry(const char *path, zip_t *jar, const zip_stat_t *entry, Case *files, GError **error) {
    g_autoptr(zip_file_t) file = zip_fopen_index(jar, entry->index, 0);
    if (!file) return fail(error, "%s: cannot read %s: %s", path, entry->name, zip_strerror(jar));
    /* Asking for a byte more has libzip check the sum, and shows an entry that is longer than it claims. */
    g_autofree uint8_t *data = g_malloc(entry->size + 1);
    uint64_t length = 0;
    zip_int64_t count;
    while ((count = zip_fread(file, data + length, entry->size + 1 - length)) > 0) length += count;
    if (count < 0 || length != entry->size) return fail(error, "%s: the entry %s is damaged", path, entry->name);
    g_autofree char *name = modified_utf8(entry->name);
    case_add(files, name, (Bytes){data, length});
    return true;
}

static bool gather_entries(const char *path, zip_t *jar, Case *files, GError **error) {
    uint64_t count = zip_get_num_entries(jar, 0);
    if (!within_limits(path, count, 0, error)) return false;
    g_autofree zip_stat_t *entries = xcalloc(count, sizeof *entries);
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++) {
        if (zip_stat_index(jar, i, 0, &entries[i]) != 0) return fail(error, "%s: %s", path, zip_strerror(jar));
        total += MIN(entries[i].size, MOST_CASE_BYTES + 1);
    }
    if (!within_limits(path, count, total, error)) return false;
    for (uint64_t i = 0; i < count; i++) {
        if (!g_str_has_suffix(entries[i].name, "/") && !gather_entry(path, jar, &entries[i], files, error))
            return false;
    }
    return true;
}

bool gather_jar(const char *path, Case *files, GError **error) {
    int code;
    g_autoptr(zip_t) jar = zip_open(path, ZIP_RDONLY, &code);
    if (!jar) {
        zip_error_t problem;
        zip_error_init_with_code(&problem, code);
        fail(error, "cannot read %s: %s", path, zip_error_strerror(&problem));
        zip_error_fini(&problem);
        return false;
    }
    return gather_entries(path, jar, files, error);
}

bool gather_jar_bytes(Bytes bytes, Case *files, GError **error) {
    zip_source_t *source = zip_source_buffer_create(bytes.data, bytes.length, 0, NULL);
    g_autoptr(zip_t) jar = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (jar) return gather_entries("the input", jar, files, error);
    zip_source_free(source);
    return fail(error, "the input is no jar");
}
