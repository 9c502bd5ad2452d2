#include "harness/conform/suite.h"

#include "harness/store/lines.h"
#include "oracle/files.h"
#include "oracle/load/compile.h"
#include "oracle/load/gather.h"

#define LIBRARY "case-lib"
#define FOLDER_EXPECTATION "expected.txt"

/* Takes over `name`. */
static SuiteCase *add_case(Suite *suite, char *name, const char *path, bool is_folder) {
    g_autofree char *stem = is_folder ? NULL : without_extension(path);
    SuiteCase added = {.name = name,
                       .section = g_strndup(name, strcspn(name, "/")),
                       .path = g_strdup(path),
                       .expectation = stem ? g_strconcat(stem, ".expected", NULL)
                                           : g_build_filename(path, FOLDER_EXPECTATION, NULL),
                       .selected = true};
    VEC_PUSH(suite->cases, added);
    return &VEC_LAST(suite->cases);
}

static bool add_table(Suite *suite, const char *name, const char *path, GError **error) {
    g_auto(GStrv) lines = lines_of_file(path, error);
    g_autoptr(GArray) rows = lines ? table_expand(lines, error) : NULL;
    if (lines && !rows) g_prefix_error(error, "%s:", path);
    for (size_t i = 0; rows && i < rows->len; i++) {
        TableCase *row = &g_array_index(rows, TableCase, i);
        SuiteCase *added = add_case(suite, g_build_filename(name, row->name, NULL), path, false);
        added->row = strrchr(added->name, '/') + 1;
        added->choice = row->choice;
        added->files = row->files;
        *row = (TableCase){.name = row->name};
    }
    return rows && (rows->len || fail(error, "%s has no rows", path));
}

static bool is_code(const char *name) { return is_source(name) || has_extension(name, ".class"); }

/* Loose classes make a folder a case, except the suite's own folder, where each is a case unless one is Main. */
static bool is_case_folder(const GPtrArray *names, bool is_root) {
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_str_equal(name, FOLDER_EXPECTATION)) return true;
        if (*name != '.' && is_code(name) && (!is_root || g_str_has_prefix(name, "Main."))) return true;
    }
    return false;
}

static bool add_file(Suite *suite, const char *relative, const char *path, GError **error) {
    bool is_table = has_extension(relative, ".table");
    bool is_nested = has_extension(relative, ".class") && strchr(relative, '$');
    if (!is_table && !has_extension(relative, ".jar") && (!is_code(relative) || is_nested)) return true;
    g_autofree char *name = without_extension(relative);
    if (is_table) return add_table(suite, name, path, error);
    /* A class file or a jar beside its source comes first, and stands for both. */
    const SuiteCase *last = suite->cases.count ? &VEC_LAST(suite->cases) : NULL;
    if (last && g_str_equal(last->name, name) && is_source(relative) &&
        (has_extension(last->path, ".class") || has_extension(last->path, ".jar")))
        return true;
    add_case(suite, g_steal_pointer(&name), path, false);
    return true;
}

static bool find_below(Suite *suite, const char *folder, const char *prefix, int depth, GError **error) {
    if (depth > MOST_FOLDER_DEPTH) return fail(error, "%s is over %d folders deep", folder, MOST_FOLDER_DEPTH);
    g_autoptr(GPtrArray) names = list_folder(folder, error);
    if (!names) return false;
    if (is_case_folder(names, depth == 0)) {
        add_case(suite, depth ? g_strdup(prefix) : g_path_get_basename(folder), folder, true);
        return true;
    }
    for (unsigned i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (*name == '.' || g_str_equal(name, LIBRARY)) continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *relative = g_build_filename(prefix, name, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (is_folder && g_file_test(path, G_FILE_TEST_IS_SYMLINK)) continue;
        if (!(is_folder ? find_below(suite, path, relative, depth + 1, error)
                        : add_file(suite, relative, path, error))) {
            return false;
        }
    }
    return true;
}

/* The library may lie above the folder, so that one section or one case can be named as the suite. */
static bool find_library(const char *folder, Case *library, GError **error) {
    g_autofree char *path = g_build_filename(folder, LIBRARY, NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return gather_folder(path, library, error);
    return g_str_equal(parent, folder) || find_library(parent, library, error);
}

/* The rows of a table share its path, and no two paths may share a name or an expectation. */
static bool cases_are_distinct(const Suite *suite, GError **error) {
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    VEC_FOREACH (entry, suite->cases) {
        char *keys[] = {entry->name, entry->expectation};
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const char *other = g_hash_table_lookup(owners, keys[i]);
            if (other && !g_str_equal(other, entry->path))
                return fail(error, "%s and %s are cases of one name; rename one, or put both in a folder", other,
                            entry->path);
            g_hash_table_insert(owners, keys[i], entry->path);
        }
    }
    return true;
}

bool suite_find(const char *folder, Suite *suite, GError **error) {
    g_autofree char *root = g_canonicalize_filename(folder, NULL);
    if (!find_below(suite, root, "", 0, error) || !find_library(root, &suite->library, error)) return false;
    return suite->cases.count ? cases_are_distinct(suite, error) : fail(error, "%s holds no cases", folder);
}

static bool matches(const char *pattern, const char *name) {
    if (*pattern == '=') return g_str_equal(pattern + 1, name);
    return strpbrk(pattern, "*?") ? g_pattern_match_simple(pattern, name) : strcasestr(name, pattern) != NULL;
}

bool suite_select(Suite *suite, char **only, char **skip, GError **error) {
    VEC_FOREACH (entry, suite->cases) entry->selected = !only;
    for (char **pattern = only; pattern && *pattern; pattern++) {
        bool found = false;
        VEC_FOREACH (entry, suite->cases) {
            if (matches(*pattern, entry->name)) found = entry->selected = true;
        }
        if (!found) return fail(error, "no case matches '%s'; --list shows their names", *pattern);
    }
    bool any_left = false;
    VEC_FOREACH (entry, suite->cases) {
        for (char **pattern = skip; pattern && *pattern; pattern++) entry->selected &= !matches(*pattern, entry->name);
        any_left |= entry->selected;
    }
    return any_left || fail(error, "--skip leaves no case");
}

static void add_missing_files(Case *files, const Case *more) {
    VEC_FOREACH (file, more->classes) {
        if (!case_find(files, file->name)) case_add(files, file->name, file->bytes);
    }
}

/* Every class of a case without main is driven, so it must not get a library that it has no use for. */
static bool names_library(const Case *files, const Case *library) {
    VEC_FOREACH (member, library->classes) {
        g_autofree char *name = g_path_get_basename(member->name);
        g_autofree char *stem = g_regex_escape_string(name, (int)strcspn(name, "."));
        g_autofree char *word = g_strdup_printf("\\b%s\\b", stem);
        g_autoptr(GRegex) regex = g_regex_new(word, G_REGEX_RAW, 0, NULL);
        VEC_FOREACH (file, files->classes) {
            const char *text = (const char *)file->bytes.data;
            if (is_source(file->name) && g_regex_match_full(regex, text, (gssize)file->bytes.length, 0, 0, NULL, NULL))
                return true;
        }
    }
    return false;
}

/* Loads a case that has its classes, and leaves any other with its sources in `files`. */
static bool read_case(const Suite *suite, SuiteCase *entry, Workspace *workspace, GError **error) {
    if (entry->row) return true;
    g_autofree char *name = g_path_get_basename(entry->path);
    bool is_folder = g_file_test(entry->path, G_FILE_TEST_IS_DIR);
    if (!is_folder && !is_source(name)) return load_case(workspace, entry->path, &entry->loaded, error);
    if (!(is_folder ? gather_folder(entry->path, &entry->files, error)
                    : gather_file(entry->path, name, &entry->files, error))) {
        return false;
    }
    if (holds_classes(&entry->files)) return load_compiled(&entry->files, entry->path, &entry->loaded, error);
    if (names_library(&entry->files, &suite->library)) add_missing_files(&entry->files, &suite->library);
    return true;
}

static bool finish_case(SuiteCase *entry, const Compilation *compilation, GError **error) {
    if (compilation->error) return fail(error, "%s %s", entry->name, compilation->error->message);
    add_missing_files(&entry->files, compilation->compiled);
    if (!load_compiled(&entry->files, entry->path, &entry->loaded, error)) return false;
    return !entry->row || entry->loaded.main_class || case_find(&entry->loaded.classes, TABLE_CLASS) ||
           fail(error, "%s has neither a main method nor a class " TABLE_CLASS, entry->name);
}

bool suite_load(Suite *suite, Workspace *workspace, GError **error) {
    __attribute__((cleanup(arena_free))) Arena scratch = {0};
    Compilation *compilations = ARENA_NEW(&scratch, Compilation, suite->cases.count);
    Case *compiled = ARENA_NEW(&scratch, Case, suite->cases.count);
    size_t count = 0;
    VEC_FOREACH (entry, suite->cases) {
        if (!entry->selected) continue;
        if (!read_case(suite, entry, workspace, error)) return false;
        if (entry->loaded.classes.classes.count) continue;
        compilations[count++] = (Compilation){&entry->files, &compiled[entry - suite->cases.items], NULL};
    }
    bool loaded = compile_many(workspace, compilations, count, error);
    for (Compilation *next = compilations; next < compilations + count; next++) {
        loaded = loaded && finish_case(&suite->cases.items[next->compiled - compiled], next, error);
        g_clear_error(&next->error);
        case_free(next->compiled);
    }
    return loaded;
}

Trial suite_trial(const SuiteCase *entry) {
    const LoadedCase *loaded = &entry->loaded;
    return (Trial){.classes = &loaded->classes,
                   .resources = &loaded->resources,
                   .main_class = loaded->main_class,
                   .depth = DEPTH_THOROUGH,
                   .only_class = entry->row ? TABLE_CLASS : NULL,
                   .venue = entry->row && !loaded->main_class ? VENUE_SHARED : VENUE_FRESH,
                   .interruptible = true};
}

void suite_clear(Suite *suite) {
    VEC_FOREACH (entry, suite->cases) {
        g_free(entry->name);
        g_free(entry->section);
        g_free(entry->path);
        g_free(entry->expectation);
        choice_clear(&entry->choice);
        g_strfreev(entry->expected);
        case_free(&entry->files);
        loaded_case_clear(&entry->loaded);
    }
    VEC_FREE(suite->cases);
    case_free(&suite->library);
}
