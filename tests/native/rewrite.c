/* rewrite MODE CASE OUT: reads the case, or jrt:/MODULE/PREFIX, into a model and writes that to the folder OUT.
 * MODE "same" changes nothing, "recompute" has limits and stack maps worked out anew, and "rename" also puts an X after
 * the name of each of the case's classes. It prints a line for each class that has no model or cannot be written. */
#include "fuzz/model/reader.h"
#include "fuzz/model/rename.h"
#include "fuzz/model/writer.h"
#include "oracle/files.h"
#include "oracle/load/load.h"
#include "vm/classfile/image.h"

#include <stdio.h>

typedef struct {
    const Image *image;
    const char *prefix;
    Case *classes;
} Selection;

static bool select_class(void *user, const char *module, const char *name) {
    Selection *selection = user;
    g_autofree char *path = g_strconcat("jrt:/", module, "/", name, NULL);
    if (!g_str_has_prefix(path, selection->prefix) || g_str_equal(name, "module-info")) return true;
    Arena arena = {0};
    case_add(selection->classes, name, image_read_class(selection->image, &arena, module, name));
    arena_free(&arena);
    return true;
}

static const char *marked_name(void *user, const char *name) {
    Case *classes = user;
    return case_find(classes, name) ? arena_format(&classes->arena, "%sX", name) : NULL;
}

static void edit(Arena *arena, ClassModel *klass, const char *mode, Case *classes) {
    if (klass->verbatim.data) printf("%s: no model\n", klass->name);
    if (g_str_equal(mode, "same")) return;
    VEC_FOREACH (method, klass->methods)
        if ((*method)->code) code_recompute((*method)->code);
    if (g_str_equal(mode, "rename")) class_rename(arena, klass, &(Renamer){classes, marked_name, NULL});
}

int main(int argc, char **argv) {
    if (argc != 4) fatal("usage: rewrite MODE CASE OUT");
    g_autoptr(GError) error = NULL;
    g_auto(LoadedCase) loaded = {0};
    if (g_str_has_prefix(argv[2], "jrt:/")) {
        Selection selection = {image_open(JDK_HOME), argv[2], &loaded.classes};
        image_visit_classes(selection.image, select_class, &selection);
    } else if (!load_case(NULL, argv[2], &loaded, &error)) {
        fatal("%s", error->message);
    }
    Arena arena = {0};
    CaseModel model = model_read(&arena, &loaded.classes);
    VEC_FOREACH (klass, model.classes) edit(&arena, *klass, argv[1], &loaded.classes);
    Case written = {0};
    ModelError problem;
    if (!model_write(&model, NULL, &written, &problem)) puts(problem.message);
    if (!write_case(argv[3], &written, ".class", &error)) fatal("%s", error->message);
    case_free(&written);
    arena_free(&arena);
    return 0;
}
