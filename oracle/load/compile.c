#include "oracle/load/compile.h"

#include "oracle/embed.h"
#include "oracle/files.h"
#include "oracle/load/cache.h"
#include "oracle/load/gather.h"
#include "oracle/process/interrupt.h"
#include "oracle/run/outcome.h"

enum {
    COMPILER_SECONDS = 600,
    SOME_FAILED = 3,       /* Assemble's exit status */
    MOST_IN_A_BATCH = 4096 /* each is on the command line */
};

EMBED_FILE(assemble_class, ASSEMBLE_CLASS)

static const char *const extensions[] = {".java", ".jasm", ".jcod"};

/* A compilation that the cache did not have. */
typedef struct {
    Compilation *compilation;
    Case sources;
    char *cache_entry; /* NULL where the result depends on more than the sources */
} Job;

static const char *source_extension(const char *path) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (has_extension(path, extensions[i])) return extensions[i];
    }
    return NULL;
}

bool is_source(const char *path) { return source_extension(path) != NULL; }

/* asmtools takes each byte for a character, but knows Java's escapes. Text that is not UTF-8 stays as it is. */
static void escape_unicode(GString *text) {
    if (!g_utf8_validate_len(text->str, text->len, NULL)) return;
    g_autofree gunichar2 *units = g_utf8_to_utf16(text->str, -1, NULL, NULL, NULL);
    g_string_truncate(text, 0);
    for (const gunichar2 *unit = units; *unit; unit++) {
        if (*unit < 0x80)
            g_string_append_c(text, (char)*unit);
        else
            g_string_append_printf(text, "\\u%04x", *unit);
    }
}

/* The compilers take neither a byte-order mark nor an extension in capitals, so they get clean copies. */
static Case clean_sources(const Case *files) {
    Case sources = {0};
    VEC_FOREACH (file, files->classes) {
        const char *extension = source_extension(file->name);
        if (!extension) continue;
        g_autoptr(GString) text = g_string_new_len((const char *)file->bytes.data, (gssize)file->bytes.length);
        if (g_str_has_prefix(text->str, BYTE_ORDER_MARK)) g_string_erase(text, 0, strlen(BYTE_ORDER_MARK));
        if (!g_str_equal(extension, ".java")) escape_unicode(text);
        int stem = (int)(strlen(file->name) - strlen(extension));
        g_autofree char *name = g_strdup_printf("%.*s%s", stem, file->name, extension);
        case_add(&sources, name, (Bytes){(const uint8_t *)text->str, text->len});
    }
    return sources;
}

static bool tools_are_installed(GError **error) {
    static const struct {
        const char *file, *package;
    } tools[] = {{JDK_HOME "/bin/javac", "openjdk-17-jdk-headless"}, {ASMTOOLS, "libasmtools-java"}};
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (g_file_test(tools[i].file, G_FILE_TEST_EXISTS)) continue;
        return fail(error, "case sources need %s; install %s", tools[i].file, tools[i].package);
    }
    return true;
}

/* Job n has its sources in `folder`/n/sources, and gets its classes in `folder`/n/classes. */
static bool run_assembler(Workspace *workspace, const char *folder, const Job *jobs, size_t count,
                          const char *source_path, GError **error) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *property = source_path ? g_strconcat("-Dsources=", source_path, NULL) : NULL;
    g_strv_builder_add_many(builder, JDK_HOME "/bin/java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", property,
                            NULL);
    g_strv_builder_add_many(builder, "-cp", ASMTOOLS ":.", "Assemble", NULL);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *classes = g_strdup_printf("%zu/classes", i);
        g_autofree char *sources = g_strdup_printf("%zu/sources", i);
        g_autofree char *copies = g_build_filename(folder, sources, NULL);
        if (!write_case(copies, &jobs[i].sources, "", error)) return false;
        g_strv_builder_add_many(builder, classes, sources, "--", NULL);
    }
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Process) process = {0};
    if (!write_file(folder, "Assemble.class", assemble_class(), error) ||
        !process_start(&process, workspace, command, folder, folder, error)) {
        return false;
    }
    ProcessEvent event = process_wait(&process, &(Wait){clock_seconds() + COMPILER_SECONDS, true, NULL, 0, false});
    g_auto(Outcome) outcome = outcome_of_process(&process, event, g_string_new(NULL));
    if (outcome.ending == ENDING_EXITED && (outcome.status == 0 || outcome.status == SOME_FAILED)) return true;
    g_autofree char *summary = outcome_summary(&outcome);
    return fail(error, "cannot run the compiler: %s", summary);
}

static void fail_with_first_error(const char *messages, const char *job_folder, GError **error) {
    g_auto(GStrv) lines = g_strsplit(messages, "\n", -1);
    char **line = lines;
    while (*line && !strcasestr(*line, "error")) line++;
    g_autoptr(GString) message = g_string_new(*line ? *line : *lines);
    g_autofree char *copies = g_strconcat(job_folder, "/sources/", NULL);
    g_string_replace(message, copies, "", 0);
    fail(error, "does not compile: %s", message->str);
}

static void collect(const Job *job, const char *job_folder) {
    g_autofree char *classes = g_build_filename(job_folder, "classes", NULL);
    g_autofree char *errors = g_build_filename(classes, ".errors", NULL);
    g_autofree char *messages = NULL;
    Compilation *compilation = job->compilation;
    if (g_file_get_contents(errors, &messages, NULL, NULL)) {
        fail_with_first_error(messages, job_folder, &compilation->error);
    } else if (gather_folder(classes, compilation->compiled, &compilation->error) && job->cache_entry) {
        cache_write(job->cache_entry, compilation->compiled);
    }
}

static bool run_batch(Workspace *workspace, const Job *jobs, size_t count, const char *source_path, GError **error) {
    g_autofree char *folder = tools_are_installed(error) ? workspace_new_folder(workspace, error) : NULL;
    if (!folder) return false;
    bool ran = run_assembler(workspace, folder, jobs, count, source_path, error);
    for (size_t i = 0; ran && i < count; i++) {
        g_autofree char *job_folder = g_strdup_printf("%s/%zu", folder, i);
        collect(&jobs[i], job_folder);
    }
    remove_tree(folder);
    return ran;
}

static void job_clear(void *data) {
    Job *job = data;
    case_free(&job->sources);
    g_free(job->cache_entry);
}

static bool compile(Workspace *workspace, Compilation *compilations, size_t count, const char *source_path,
                    GError **error) {
    g_autoptr(GArray) jobs = g_array_new(false, false, sizeof(Job));
    g_array_set_clear_func(jobs, job_clear);
    for (Compilation *next = compilations; next < compilations + count; next++) {
        Job job = {next, clean_sources(next->files), NULL};
        if (!source_path) job.cache_entry = cache_path(&job.sources, assemble_class());
        if (!job.sources.classes.count || (job.cache_entry && cache_read(job.cache_entry, next->compiled))) {
            job_clear(&job);
        } else {
            g_array_append_val(jobs, job);
        }
    }
    for (size_t start = 0; start < jobs->len; start += MOST_IN_A_BATCH) {
        size_t length = MIN(jobs->len - start, MOST_IN_A_BATCH);
        if (!run_batch(workspace, &g_array_index(jobs, Job, start), length, source_path, error)) return false;
    }
    return true;
}

bool compile_many(Workspace *workspace, Compilation *compilations, size_t count, GError **error) {
    return compile(workspace, compilations, count, NULL, error);
}

bool compile_sources(Workspace *workspace, const Case *files, const char *source_path, Case *compiled, GError **error) {
    Compilation only = {files, compiled, NULL};
    if (!compile(workspace, &only, 1, source_path, error)) return false;
    if (only.error) g_propagate_error(error, only.error);
    return !only.error;
}
