#include "harness/engines/donors.h"

#include "fuzz/model/outline.h"
#include "fuzz/model/pack.h"
#include "harness/cli/console.h"
#include "oracle/files.h"
#include "oracle/load/gather.h"

/* A class with only a constructor or an initialiser has nothing to give. */
static bool has_method_with_code(Bytes file) {
    Arena arena = {0};
    Outline outline = outline_class(&arena, file);
    bool found = false;
    VEC_FOREACH (method, outline.methods.parts) {
        Bytes name = outline_utf8(&outline, read_u2(file.data + method->start + 2));
        VEC_FOREACH (attribute, method->attributes.parts)
            found |= attribute->is_code && name.length && *name.data != '<';
    }
    arena_free(&arena);
    return found && outline.complete;
}

static bool add_file(const char *path, Case *donors, GError **error) {
    Case files = {0};
    bool read = true;
    if (has_extension(path, ".jar"))
        read = gather_jar(path, &files, error);
    else if (has_extension(path, ".class") || has_extension(path, PACKED_CASE_EXTENSION))
        read = gather_file(path, "", &files, error);
    if (files.classes.count == 1) case_unpack(files.classes.items[0].bytes, &files);
    VEC_FOREACH (file, files.classes)
        if (has_method_with_code(file->bytes)) case_add(donors, "", file->bytes);
    case_free(&files);
    return read && (donors->arena.size <= (size_t)MOST_CASE_MEGABYTES << 20 ||
                    fail(error, "%s: a corpus may hold at most %d MB of classes", path, MOST_CASE_MEGABYTES));
}

static bool add_tree(const char *path, int depth, Case *donors, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return !g_file_test(path, G_FILE_TEST_IS_REGULAR) || add_file(path, donors, error);
    if (depth > 0 && g_file_test(path, G_FILE_TEST_IS_SYMLINK)) return true;
    if (depth > MOST_FOLDER_DEPTH) return fail(error, "%s is over %d folders deep", path, MOST_FOLDER_DEPTH);
    g_autoptr(GPtrArray) names = list_folder(path, error);
    for (unsigned i = 0; names && i < names->len; i++) {
        g_autofree char *entry = g_build_filename(path, names->pdata[i], NULL);
        if (!add_tree(entry, depth + 1, donors, error)) return false;
    }
    return names != NULL;
}

bool donors_load(const char *path, Case *donors, GError **error) {
    if (!path) return true;
    if (access(path, R_OK) != 0) return fail_errno(error, "cannot read the corpus %s", path);
    if (!add_tree(path, 0, donors, error)) return false;
    if (!donors->classes.count)
        console_problem("the corpus %s holds no class with a method, so all cases are generated", path);
    return true;
}
