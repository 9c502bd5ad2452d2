#include "oracle/load/load.h"

#include "fuzz/model/model.h"
#include "fuzz/mutate/input.h"
#include "oracle/files.h"
#include "oracle/load/compile.h"
#include "oracle/load/gather.h"
#include "vm/classfile/classfile.h"

#include <unistd.h>

#define CLASS_EXTENSION ".class"

static const ClassFile *parse(Arena *arena, Bytes bytes) {
    ClassError ignored;
    return classfile_parse(arena, bytes, 0, &ignored);
}

static bool is_class(const char *name) {
    return has_extension(name, CLASS_EXTENSION) && !g_str_has_suffix(name, "module-info.class") &&
           !g_str_has_prefix(name, "META-INF/");
}

static bool ends_with_path(const char *path, const char *tail) {
    return g_str_has_suffix(path, tail) &&
           (strlen(path) == strlen(tail) || path[strlen(path) - strlen(tail) - 1] == '/');
}

/* A class goes by its path, as on a class path. Where that only has folders too many or too few for the name that the
 * class declares, the user named a folder above or below the root. */
static char *class_name(const CaseClass *file) {
    Arena arena = {0};
    char *name = without_extension(file->name);
    const ClassFile *parsed = parse(&arena, file->bytes);
    if (parsed && (ends_with_path(name, parsed->name) || ends_with_path(parsed->name, name))) {
        g_free(name);
        name = g_strdup(parsed->name);
    }
    arena_free(&arena);
    return name;
}

static bool sort_files(const Case *files, LoadedCase *loaded, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_FOREACH (file, files->classes) {
        if (is_class(file->name)) {
            char *name = class_name(file);
            case_add(&loaded->classes, name, file->bytes);
            if (!g_hash_table_add(names, name)) {
                return fail(error, "holds the class %s twice; name each folder that is a case", name);
            }
        } else if (!is_source(file->name) && !has_extension(file->name, CLASS_EXTENSION)) {
            case_add(&loaded->resources, file->name, file->bytes);
        }
    }
    return true;
}

bool holds_classes(const Case *files) {
    VEC_FOREACH (file, files->classes) {
        if (is_class(file->name)) return true;
    }
    return false;
}

static bool load_files(Workspace *workspace, Case *files, const char *source_path, LoadedCase *loaded, GError **error) {
    Case compiled = {0};
    bool ok = sort_files(files, loaded, error) &&
              (holds_classes(files) || (compile_sources(workspace, files, source_path, &compiled, error) &&
                                        sort_files(&compiled, loaded, error)));
    case_free(&compiled);
    return ok;
}

static void add_neighbours_of(const ClassFile *file, const char *root, GHashTable *asked, Case *classes) {
    for (uint16_t index = 1; index < file->constant_count; index++) {
        if (pool_tag(file, index) != CONSTANT_Class) continue;
        const char *name = pool_text(file, index);
        if (!g_hash_table_add(asked, g_strdup(name))) continue;
        /* The parser has checked the name, so no part of it is a dot. */
        g_autofree char *plain = plain_utf8(name);
        g_autofree char *path = g_strconcat(root, "/", plain, CLASS_EXTENSION, NULL);
        (void)gather_file(path, plain, classes, NULL);
    }
}

/* A single class file brings the classes that it names, and they theirs, as far as they lie beside it. */
static bool load_class_file(const char *path, LoadedCase *loaded, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *stem = without_extension(absolute);
    Case *classes = &loaded->classes;
    if (!gather_file(path, strrchr(stem, '/') + 1, classes, error)) return false;
    Arena arena = {0};
    const ClassFile *first = parse(&arena, classes->classes.items[0].bytes);
    if (first) classes->classes.items[0].name = arena_string(&classes->arena, first->name, strlen(first->name));
    const char *name = classes->classes.items[0].name;
    g_autofree char *root =
        ends_with_path(stem, name) ? g_strndup(stem, strlen(stem) - strlen(name)) : g_path_get_dirname(stem);
    g_autoptr(GHashTable) asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(asked, g_strdup(name));
    for (size_t i = 0; i < classes->classes.count; i++) {
        const ClassFile *file = parse(&arena, classes->classes.items[i].bytes);
        if (file) add_neighbours_of(file, root, asked, classes);
    }
    arena_free(&arena);
    return true;
}

static bool has_main(const CaseClass *member) {
    Arena arena = {0};
    const ClassFile *file = member ? parse(&arena, member->bytes) : NULL;
    bool found = false;
    for (size_t i = 0; file && i < file->method_count; i++) {
        const MethodInfo *method = &file->methods[i];
        found |= (method->access & ACC_PUBLIC) && (method->access & ACC_STATIC) && g_str_equal(method->name, "main") &&
                 g_str_equal(method->descriptor, MAIN_DESCRIPTOR);
    }
    arena_free(&arena);
    return found;
}

/* A manifest's long lines go on after a space on the next. */
static char *manifest_main_class(const Case *resources) {
    const CaseClass *manifest = case_find(resources, "META-INF/MANIFEST.MF");
    if (!manifest) return NULL;
    g_autofree char *text = g_utf8_make_valid((const char *)manifest->bytes.data, (gssize)manifest->bytes.length);
    g_auto(GStrv) parts = g_regex_split_simple("(?im)^Main-Class: *(.*(?:\\R .*)*)", text, 0, 0);
    if (g_strv_length(parts) < 2) return NULL;
    g_auto(GStrv) pieces = g_strsplit_set(parts[1], "\r\n ", -1);
    return g_strdelimit(g_strjoinv("", pieces), ".", '/');
}

static char *find_main_class(const LoadedCase *loaded, const char *path) {
    g_autofree char *declared = manifest_main_class(&loaded->resources);
    g_autofree char *file_name = g_path_get_basename(path);
    const char *preferred[] = {declared, g_strdelimit(file_name, ".", '\0'), "Main"};
    for (size_t i = 0; i < COUNT_OF(preferred); i++) {
        if (preferred[i] && has_main(case_find(&loaded->classes, preferred[i]))) return g_strdup(preferred[i]);
    }
    VEC_FOREACH (member, loaded->classes.classes) {
        if (has_main(member)) return g_strdup(member->name);
    }
    return NULL;
}

static bool gather(const char *path, Case *files, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) return gather_folder(path, files, error);
    if (has_extension(path, ".jar") || has_extension(path, ".zip")) return gather_jar(path, files, error);
    g_autofree char *name = g_path_get_basename(path);
    if (is_source(path)) return gather_file(path, name, files, error);
    return fail(error, "%s is no folder, class file, jar, or .java, .jasm or .jcod source", path);
}

static bool load_container(Workspace *workspace, const char *path, LoadedCase *loaded, GError **error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *source_path = is_source(path) ? g_path_get_dirname(absolute) : NULL;
    Case files = {0};
    bool gathered = gather(path, &files, error);
    bool ok = gathered && load_files(workspace, &files, source_path, loaded, error);
    if (gathered && !ok) g_prefix_error(error, "%s ", path);
    case_free(&files);
    return ok;
}

bool load_compiled(const Case *files, const char *path, LoadedCase *loaded, GError **error) {
    if (!sort_files(files, loaded, error)) {
        g_prefix_error(error, "%s ", path);
        return false;
    }
    loaded->main_class = find_main_class(loaded, path);
    return loaded->classes.classes.count || fail(error, "%s holds no classes", path);
}

/* An engine names its inputs as it likes, so they are known by their contents. */
static bool load_engine_input(const char *path, LoadedCase *loaded) {
    Case file = {0};
    bool is_input = !has_extension(path, ".jar") && !has_extension(path, CLASS_EXTENSION) &&
                    gather_file(path, "", &file, NULL) &&
                    input_read(file.classes.items[0].bytes, &loaded->classes) != INPUT_OTHER;
    if (!is_input) case_free(&loaded->classes);
    case_free(&file);
    return is_input;
}

bool load_case(Workspace *workspace, const char *path, LoadedCase *loaded, GError **error) {
    if (access(path, R_OK) != 0) return fail_errno(error, "cannot read %s", path);
    if (load_engine_input(path, loaded)) return true;
    bool single = has_extension(path, CLASS_EXTENSION) && !g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!(single ? load_class_file(path, loaded, error) : load_container(workspace, path, loaded, error))) return false;
    if (!loaded->classes.classes.count) return fail(error, "%s holds no classes", path);
    if (!single) loaded->main_class = find_main_class(loaded, path);
    if (single && has_main(loaded->classes.classes.items))
        loaded->main_class = g_strdup(loaded->classes.classes.items->name);
    return true;
}

void loaded_case_clear(LoadedCase *loaded) {
    case_free(&loaded->classes);
    case_free(&loaded->resources);
    g_clear_pointer(&loaded->main_class, g_free);
}
