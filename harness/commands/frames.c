#include "harness/cli/console.h"
#include "harness/cli/printed.h"
#include "harness/commands/commands.h"
#include "oracle/files.h"
#include "oracle/load/compile.h"
#include "oracle/load/gather.h"
#include "vm/classfile/image.h"
#include "vm/classfile/print.h"
#include "vm/classfile/rules.h"
#include "vm/flow/limits.h"

#include <jansson.h>

#define IMAGE_SCHEME "jrt:/"

typedef struct {
    int as_json;
    size_t classes, methods, too_small, unreadable;
} Survey;

static void print_excess(FILE *out, const ClassFile *file, const Code *code, const char *name,
                         const FrameLimit *limit) {
    static const char *const users[] = {
        [USED_BY_ARGUMENTS] = "the arguments",
        [USED_BY_INSTRUCTION] = "",
        [USED_BY_HANDLER] = "the exception for the handler",
        [USED_BY_FRAME] = "the stack map frame",
        [USED_BY_VARIABLE] = "the debug table's variable",
    };
    fprintf(out, "%s is %u, but ", name, limit->declared);
    fputs(users[limit->excess.user], out);
    Instruction instruction;
    if (limit->excess.user == USED_BY_INSTRUCTION && decode_instruction(code->code, limit->excess.offset, &instruction))
        print_instruction(out, file, &instruction);
    if (limit->excess.user == USED_BY_ARGUMENTS)
        fprintf(out, " need %u", limit->excess.slots);
    else
        fprintf(out, " at offset %u needs %u", limit->excess.offset, limit->excess.slots);
}

static void add_excess(json_t *excesses, const ClassFile *file, const Code *code, const char *name,
                       const FrameLimit *limit) {
    if (limit->needed <= limit->declared) return;
    json_t *message = PRINTED_JSON(out, print_excess(out, file, code, name, limit));
    json_array_append_new(excesses,
                          json_pack("{ss si so}", "limit", name, "offset", limit->excess.offset, "message", message));
}

static json_t *json_name(const char *name) {
    g_autofree char *plain = plain_utf8(name);
    g_autofree char *valid = g_utf8_make_valid(plain, -1);
    return json_string(valid);
}

static void print_json(const ClassFile *file, const MethodInfo *method, const FrameLimits *limits, json_t *excesses) {
    json_t *line =
        json_pack("{so so so si si si si sO*}", "class", json_name(file->name), "method", json_name(method->name),
                  "descriptor", json_name(method->descriptor), "max_stack", limits->stack.declared, "max_locals",
                  limits->locals.declared, "needed_stack", limits->stack.needed, "needed_locals", limits->locals.needed,
                  "too_small", json_array_size(excesses) ? excesses : NULL);
    json_dumpf(line, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(line);
}

static void print_row(const ClassFile *file, const MethodInfo *method, const FrameLimits *limits,
                      const json_t *excesses) {
    printf("%9u %6u  %10u %6u  ", limits->stack.declared, limits->stack.needed, limits->locals.declared,
           limits->locals.needed);
    print_text(stdout, file->name);
    putchar('.');
    print_text(stdout, method->name);
    print_text(stdout, method->descriptor);
    putchar('\n');
    for (size_t i = 0; i < json_array_size(excesses); i++)
        printf("    too small: %s\n", json_string_value(json_object_get(json_array_get(excesses, i), "message")));
}

static void survey_method(Survey *survey, const char *source, const ClassFile *file, const MethodInfo *method) {
    FrameLimits limits;
    ClassError error;
    if (!flow_limits(file, method, &limits, &error)) {
        console_problem("%s: %.*s", source, (int)strcspn(error.message, "\n"), error.message);
        survey->unreadable++;
        return;
    }
    if (!survey->methods++ && !survey->as_json) puts("max_stack needed  max_locals needed  method");
    json_t *excesses = json_array();
    add_excess(excesses, file, method->code, "max_stack", &limits.stack);
    add_excess(excesses, file, method->code, "max_locals", &limits.locals);
    survey->too_small += json_array_size(excesses) > 0;
    if (survey->as_json)
        print_json(file, method, &limits, excesses);
    else
        print_row(file, method, &limits, excesses);
    json_decref(excesses);
}

/* A module's descriptor is no class, and has no methods. */
static void survey_class(Survey *survey, const char *source, Bytes bytes) {
    Arena arena = {0};
    ClassError error;
    const ClassFile *file = classfile_parse(&arena, bytes, PARSE_FOR_LIMITS, &error);
    survey->classes++;
    if (!file && error.rule != format_rules[FORMAT_RULE_module_flag].name) {
        console_problem("%s: %s", source, error.message);
        survey->unreadable++;
    }
    for (uint32_t i = 0; file && i < file->method_count; i++)
        if (file->methods[i].code) survey_method(survey, source, file, &file->methods[i]);
    arena_free(&arena);
}

static bool note_image_class(void *paths, const char *module, const char *class_name) {
    g_ptr_array_add(paths, g_strconcat(IMAGE_SCHEME, module, "/", class_name, ".class", NULL));
    return true;
}

static bool lies_at(const char *path, const char *place) {
    if (!g_str_has_prefix(path, place)) return false;
    const char *rest = path + strlen(place);
    return rest[-1] == '/' || *rest == '/' || !*rest || g_str_equal(rest, ".class");
}

static bool survey_image(Survey *survey, const char *place, GError **error) {
    const Image *image = image_open(JDK_HOME);
    if (!image) return fail(error, "cannot read the runtime image of " JDK_HOME);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    image_visit_classes(image, note_image_class, paths);
    sort_names(paths);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!lies_at(path, place)) continue;
        g_auto(GStrv) parts = g_strsplit(path + strlen(IMAGE_SCHEME), "/", 2);
        *strrchr(parts[1], '.') = '\0';
        Arena arena = {0};
        survey_class(survey, path, image_read_class(image, &arena, parts[0], parts[1]));
        arena_free(&arena);
    }
    return true;
}

static bool survey_files(Survey *survey, const char *path, GError **error) {
    Case files = {0};
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!is_folder && is_source(path)) return fail(error, "%s is source; compile it, and name the class files", path);
    bool is_class = !is_folder && has_extension(path, ".class");
    bool ok = is_folder  ? gather_folder(path, &files, error)
              : is_class ? gather_file(path, path, &files, error)
                         : gather_jar(path, &files, error);
    VEC_FOREACH (file, files.classes) {
        if (!ok || !has_extension(file->name, ".class")) continue;
        g_autofree char *source = is_class ? g_strdup(path) : g_build_filename(path, file->name, NULL);
        survey_class(survey, source, file->bytes);
    }
    case_free(&files);
    return ok;
}

static void survey_path(Survey *survey, const char *path) {
    g_autoptr(GError) error = NULL;
    size_t classes_before = survey->classes;
    bool ok = (g_str_has_prefix(path, IMAGE_SCHEME) ? survey_image : survey_files)(survey, path, &error);
    if (ok && survey->classes == classes_before) fail(&error, "%s holds no classes", path);
    if (!error) return;
    console_problem("%s", error->message);
    survey->unreadable++;
}

static Status run(int argc, const char **argv, GError **error) {
    Survey survey = {0};
    const struct poptOption options[] = {
        {"json", 0, POPT_ARG_NONE, &survey.as_json, 0, "print a line of JSON for each method", NULL},
        POPT_TABLEEND,
    };
    g_auto(GStrv) paths = command_parse(&frames_command, argc, argv, options, error);
    if (!paths) return STATUS_TROUBLE;
    for (char **path = paths; *path; path++) survey_path(&survey, *path);
    if (!survey.as_json && (survey.methods || !survey.unreadable))
        printf("%zu method%s, %zu with a limit that is too small\n", survey.methods, plural(survey.methods),
               survey.too_small);
    return survey.unreadable ? STATUS_TROUBLE : survey.too_small ? STATUS_DIFFERENCE : STATUS_CLEAN;
}

const Command frames_command = {
    .name = "frames",
    .operands = "PATH...",
    .summary = "Report each method's declared and needed max_stack and max_locals",
    .examples = "  jvmdiff frames Main.class build/classes app.jar\n"
                "  jvmdiff frames jrt:/java.base/java/util\n"
                "  jvmdiff frames --json app.jar\n",
    .run = run,
};
