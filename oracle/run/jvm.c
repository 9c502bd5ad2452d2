#include "oracle/run/jvm.h"

#include "oracle/files.h"
#include "oracle/run/support.h"

#include <string.h>

#define MEMORY "-Xmx512m -Xss8m"
#define HOTSPOT                                                                                                        \
    MEMORY " -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:+UseSerialGC -XX:-UsePerfData"        \
           " -XX:+DisplayVMOutputToStderr -XX:-OmitStackTraceInFastThrow -XX:CompileCommand=quiet"                     \
           " -XX:-LogEvents -XX:MetaspaceReclaimPolicy=none"
/* The names of generated classes start with T, or with p/T. */
#define INTERPRETING_CASES " -XX:CompileCommand=exclude,T*::* -XX:CompileCommand=exclude,p.T*::*"
/* jvmdiff.Compiling reads the level. */
#define COMPILING(level) HOTSPOT " -XX:+WhiteBoxAPI -Xbatch -Djvmdiff.level=" #level
/* Math then gives StrictMath's results, as it does on a JVM without intrinsics. */
#define EXACT_MATH "-XX:-UseLibmIntrinsic"

const Preset presets[] = {
    {"vm", "jvmdiff's own JVM", JVM_OWN, MEMORY, false},
    {"vm:plain", "the same, one step for each bytecode, checking frame limits", JVM_OWN, MEMORY " -Xplain", false},
    {"vm:gcstress", "the same, collecting at every allocation", JVM_OWN, MEMORY " -Xgcstress", false},
    {CHECKED_SUBJECT, "the same, built with ASan and UBSan", JVM_OWN, MEMORY, false},
    {CHECKED_SUBJECT "-plain", "vm:plain, built with ASan and UBSan", JVM_OWN, MEMORY " -Xplain", false},
    {"hotspot", "OpenJDK 17, which interprets generated cases", JVM_HOTSPOT,
     HOTSPOT " -XX:TieredStopAtLevel=1" INTERPRETING_CASES, false},
    {"hotspot:int", "OpenJDK 17, interpreting everything", JVM_HOTSPOT, HOTSPOT " -Xint", false},
    {"hotspot:c1", "OpenJDK 17, compiling each case with C1", JVM_HOTSPOT, COMPILING(1) " -XX:TieredStopAtLevel=1",
     true},
    {"hotspot:c2", "OpenJDK 17, compiling each case with C2", JVM_HOTSPOT,
     COMPILING(4) " -XX:-TieredCompilation -XX:PerMethodTrapLimit=0 -XX:PerBytecodeTrapLimit=0", true},
    {"hotspot:zero", "OpenJDK 17's portable interpreter", JVM_HOTSPOT, "-zero " HOTSPOT, false},
    {0},
};

const Preset *preset_find(const char *name) {
    for (const Preset *preset = presets; preset->name; preset++) {
        if (g_ascii_strcasecmp(preset->name, name) == 0) return preset;
    }
    return NULL;
}

static char *preset_command_line(const Preset *preset, bool among_presets) {
    bool hotspot = preset->kind == JVM_HOTSPOT;
    const char *own =
        g_str_has_prefix(preset->name, CHECKED_SUBJECT) ? "lib/jvmdiff/checked/bin/jvmdiff-java" : "bin/jvmdiff-java";
    g_autofree char *program = hotspot ? g_strdup(JDK_HOME "/bin/java") : installed_path(own);
    g_autofree char *quoted = g_shell_quote(program);
    return g_strjoin(" ", quoted, preset->flags, among_presets ? EXACT_MATH : NULL, NULL);
}

/* A JVM runs in a scratch folder, so a relative path among its arguments (`sh run.sh`, `-javaagent:a.jar`) is made
 * absolute. */
static void anchor_path(char **argument) {
    const char *text = *argument;
    size_t start = text[0] == '-' ? strcspn(text, ":=") + 1 : 0;
    if (start > strlen(text) || g_path_is_absolute(text + start)) return;
    g_autofree char *path = g_strndup(text + start, strcspn(text + start, "="));
    if (!g_file_test(path, strpbrk(path, "/.") ? G_FILE_TEST_EXISTS : G_FILE_TEST_IS_REGULAR)) return;
    g_autofree char *here = g_get_current_dir();
    char *anchored = g_strdup_printf("%.*s%s/%s", (int)start, text, here, text + start);
    g_free(*argument);
    *argument = anchored;
}

static char **parse_command(const char *name, const char *line, GError **error) {
    g_auto(GStrv) command = NULL;
    if (!g_shell_parse_argv(line, NULL, &command, error)) {
        g_prefix_error(error, "cannot read the JVM command '%s': ", name);
        return NULL;
    }
    g_autofree char *program = g_find_program_in_path(command[0]);
    if (!program) {
        fail(error, "cannot start the JVM '%s': %s is no preset and no executable program", name, command[0]);
        return NULL;
    }
    g_free(command[0]);
    command[0] = g_canonicalize_filename(program, NULL);
    for (char **argument = command + 1; *argument; argument++) anchor_path(argument);
    return g_steal_pointer(&command);
}

Jvm *jvm_new(const char *name, bool among_presets, GError **error) {
    const Preset *preset = preset_find(name);
    g_autofree char *line = preset ? preset_command_line(preset, among_presets) : g_strdup(name);
    char **command = parse_command(name, line, error);
    if (!command) return NULL;
    Jvm *jvm = g_new(Jvm, 1);
    *jvm = (Jvm){.name = g_strdup(name),
                 .command = command,
                 .kind = preset ? preset->kind : JVM_COMMAND,
                 .compiles = preset && preset->compiles};
    return jvm;
}

/* Only HotSpot gets the flags. */
static Jvm *copy_with_flags(const Jvm *jvm, const char **flags) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)jvm->command);
    if (jvm->kind == JVM_HOTSPOT) g_strv_builder_addv(command, flags);
    Jvm *copy = g_memdup2(jvm, sizeof *jvm);
    copy->name = g_strdup(jvm->name);
    copy->version = g_strdup(jvm->version);
    copy->why_isolated = g_strdup(jvm->why_isolated);
    copy->command = g_strv_builder_end(command);
    return copy;
}

Jvm *jvm_restless(const Jvm *jvm) {
    return copy_with_flags(jvm, (const char *[]){"-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=0", NULL});
}

Jvm *jvm_frugal(const Jvm *jvm) {
    const char *flags[] = {"-Xss192k", "-Xmx16m", "-XX:+ExitOnOutOfMemoryError", NULL};
    return jvm->kind == JVM_HOTSPOT ? copy_with_flags(jvm, flags) : NULL;
}

void jvm_free(Jvm *jvm) {
    g_free(jvm->name);
    g_strfreev(jvm->command);
    g_free(jvm->version);
    g_free(jvm->why_isolated);
    g_free(jvm);
}

char *jvm_lost(const Jvm *jvm, bool sandboxed, const char *problem) {
    const char *hint = sandboxed ? " (a wrapper that writes files or uses TCP needs --no-sandbox)" : "";
    return g_strdup_printf("the JVM '%s' no longer starts: %s%s", jvm->name, problem, hint);
}

char **jvm_command(const Jvm *jvm, const char *class_path, ...) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)jvm->command);
    g_autofree char *white_box = g_strconcat("-Xbootclasspath/a:", class_path, "/" WHITE_BOX_FOLDER, NULL);
    if (jvm->compiles) g_strv_builder_add(command, white_box);
    g_strv_builder_add_many(command, "-cp", class_path, NULL);
    va_list arguments;
    va_start(arguments, class_path);
    for (const char *next; (next = va_arg(arguments, const char *));) g_strv_builder_add(command, next);
    va_end(arguments);
    return g_strv_builder_end(command);
}

char *command_line(char *const *command) {
    GString *line = g_string_new(NULL);
    for (char *const *word = command; *word; word++) {
        bool plain = g_regex_match_simple("^[\\w@%+=:,./-]+$", *word, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(line, word == command ? "%s" : " %s", plain ? *word : quoted);
    }
    return g_string_free(line, false);
}
