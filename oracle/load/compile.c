#include "oracle/load/compile.h"

#include "oracle/files.h"
#include "oracle/load/gather.h"
#include "oracle/process/interrupt.h"
#include "oracle/process/process.h"

#define ASMTOOLS "/usr/share/java/asmtools.jar"
#define ASSEMBLER JDK_HOME "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", ASMTOOLS
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { COMPILER_SECONDS = 600, MOST_COMPILER_ARGUMENTS = 10 };

typedef struct {
    const char *extension;
    const char *needed_file, *package;
    const char *command[MOST_COMPILER_ARGUMENTS];
    bool takes_paths;
} Compiler;

/* In the order in which they run. */
static const Compiler compilers[] = {
    {".jasm", ASMTOOLS, "libasmtools-java", {ASSEMBLER, "jasm"}, false},
    {".jcod", ASMTOOLS, "libasmtools-java", {ASSEMBLER, "jcoder"}, false},
    {".java",
     JDK_HOME "/bin/javac",
     "openjdk-17-jdk-headless",
     {JDK_HOME "/bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-g", "-nowarn", "-proc:none",
      "-encoding", "UTF-8"},
     true},
};

bool is_source(const char *path) {
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        if (has_extension(path, compilers[i].extension)) return true;
    }
    return false;
}

/* The compilers take neither a byte-order mark nor an extension in capitals, so they get clean copies. */
static Case clean_sources(const Case *files, const Compiler *compiler) {
    Case sources = {0};
    VEC_FOREACH (file, files->classes) {
        if (!has_extension(file->name, compiler->extension)) continue;
        size_t mark = strlen(BYTE_ORDER_MARK);
        if (file->bytes.length < mark || memcmp(file->bytes.data, BYTE_ORDER_MARK, mark) != 0) mark = 0;
        g_autofree char *stem = g_strndup(file->name, strlen(file->name) - strlen(compiler->extension));
        case_add(&sources, stem, (Bytes){file->bytes.data + mark, file->bytes.length - mark});
    }
    return sources;
}

static char **compiler_command(const Compiler *compiler, const Case *sources, const char *source_path) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)compiler->command);
    g_strv_builder_add_many(command, "-d", "../classes", NULL);
    if (compiler->takes_paths) {
        g_strv_builder_add_many(command, "-cp", "../classes", "-sourcepath", source_path ? source_path : ".", NULL);
    }
    VEC_FOREACH (source, sources->classes) {
        g_autofree char *stem = plain_utf8(source->name);
        g_autofree char *path = g_strconcat("./", stem, compiler->extension, NULL);
        g_strv_builder_add(command, path);
    }
    return g_strv_builder_end(command);
}

static bool fail_with_first_error(Process *process, GError **error) {
    g_string_append(process->errors, process->output->str);
    g_auto(GStrv) lines = g_strsplit(process->errors->str, "\n", -1);
    char **line = lines;
    while (*line && !strcasestr(*line, "error")) line++;
    const char *message = *line ? *line : *lines ? *lines : "the compiler did not end";
    return fail(error, "does not compile: %s", g_str_has_prefix(message, "./") ? message + 2 : message);
}

static bool run_compiler(Workspace *workspace, const Compiler *compiler, const Case *sources, const char *folder,
                         const char *source_path, GError **error) {
    if (!g_file_test(compiler->needed_file, G_FILE_TEST_EXISTS)) {
        return fail(error, "%s source needs %s; install %s", compiler->extension, compiler->needed_file,
                    compiler->package);
    }
    g_autofree char *copies = g_build_filename(folder, "sources", NULL);
    g_auto(GStrv) command = compiler_command(compiler, sources, source_path);
    g_auto(Process) process = {0};
    if (!write_case(copies, sources, compiler->extension, error) ||
        !process_start(&process, workspace, command, copies, folder, error)) {
        return false;
    }
    ProcessEvent event = process_wait(&process, &(Wait){clock_seconds() + COMPILER_SECONDS, true, NULL, 0});
    return (event == PROCESS_ENDED && process.wait_status == 0) || fail_with_first_error(&process, error);
}

bool compile_sources(Workspace *workspace, const Case *files, const char *source_path, Case *compiled, GError **error) {
    g_autofree char *folder = workspace_new_folder(workspace, error);
    if (!folder) return false;
    g_autofree char *classes = g_build_filename(folder, "classes", NULL);
    bool ok = make_folder(classes, error);
    for (size_t i = 0; ok && i < COUNT_OF(compilers); i++) {
        Case sources = clean_sources(files, &compilers[i]);
        ok = !sources.classes.count || run_compiler(workspace, &compilers[i], &sources, folder, source_path, error);
        case_free(&sources);
    }
    ok = ok && gather_folder(classes, compiled, error);
    remove_tree(folder);
    return ok;
}
