#include "oracle/run/standalone.h"

#include "oracle/drive/driver.h"
#include "oracle/files.h"
#include "oracle/jar.h"
#include "oracle/process/interrupt.h"
#include "oracle/run/support.h"

#define ARROW "\t=> "
#define LAST_LINE "end\n"

/* Making and removing a file for each of more classes takes longer than the run. An unfinished JVM may read no jar. */
enum { MOST_LOOSE_CLASSES = 1000 };

typedef enum { START_DIRECTLY, START_BY_LAUNCHER, START_BY_DRIVER } Start;

static char *entry_of(const Trial *trial, Start start) {
    if (start != START_DIRECTLY) return g_strdup(driver_entry_name(trial));
    return g_strdelimit(plain_utf8(trial->main_class), "/", '.');
}

static bool write_drivers(const Trial *trial, Start start, Case *drivers, GError **error) {
    if (start == START_DIRECTLY) return true;
    return start == START_BY_DRIVER ? driver_write(trial, true, drivers, error)
                                    : driver_write_launcher(trial, drivers, error);
}

/* All but the case's classes. */
static bool write_folder(const Trial *trial, Start start, const char *folder, GError **error) {
    if (trial->resources && !write_case(folder, trial->resources, "", error)) return false;
    if (start == START_DIRECTLY) return true;
    Case drivers = {0};
    bool written = write_drivers(trial, start, &drivers, error) && write_case(folder, &drivers, ".class", error) &&
                   support_write(folder, trial->twice ? SUPPORT_COMPILING : SUPPORT_DRIVER, error);
    case_free(&drivers);
    return written;
}

static char **command_for(const Jvm *jvm, const Trial *trial, Start start, const char *class_path) {
    g_autofree char *entry = entry_of(trial, start);
    if (!jvm->compiles || !trial->main_class) return jvm_command(jvm, class_path, entry, NULL);
    /* A program cannot be run twice, so its methods are compiled before their first call. */
    return jvm_command(jvm, class_path, "-Xcomp", "-XX:CompileCommand=exclude,java*::*",
                       "-XX:CompileCommand=exclude,jdk*::*", "-XX:CompileCommand=exclude,sun*::*", entry, NULL);
}

static Start start_of(const Trial *trial) {
    if (!trial->main_class || trial->venue == VENUE_FRESH_DRIVEN) return START_BY_DRIVER;
    /* java would take such a name for an option or a file of options. */
    return strchr("-@", trial->main_class[0]) ? START_BY_LAUNCHER : START_DIRECTLY;
}

static Start start_of_reproducer(const Trial *trial) {
    Start start = start_of(trial);
    return start == START_DIRECTLY && !case_find(trial->classes, "Main") ? START_BY_LAUNCHER : start;
}

bool standalone_write_reproducer(const Trial *trial, const char *folder, GError **error) {
    return write_case(folder, trial->classes, ".class", error) &&
           write_folder(trial, start_of_reproducer(trial), folder, error);
}

bool standalone_drivers(const Trial *trial, Case *drivers, GError **error) {
    return write_drivers(trial, start_of_reproducer(trial), drivers, error);
}

char *standalone_entry(const Trial *trial) { return entry_of(trial, start_of_reproducer(trial)); }

char *standalone_command_line(const Jvm *jvm, const Trial *trial, const char *folder) {
    g_auto(GStrv) command = command_for(jvm, trial, start_of_reproducer(trial), folder);
    return command_line(command);
}

/* Picks the driver's results out of standard output. What stands between them is the case's own, or the JVM's noise,
 * and counts only for a program. */
static GString *driver_results(const GString *output, bool keep_the_rest) {
    GString *text = g_string_new(NULL);
    const char *end = output->str + output->len;
    for (const char *line = output->str, *newline; (newline = memchr(line, '\n', end - line)); line = newline + 1) {
        const char *arrow = memmem(line, newline - line, ARROW, strlen(ARROW));
        const char *kept = arrow ? arrow + strlen(ARROW) : line;
        if (arrow || keep_the_rest) g_string_append_len(text, kept, newline + 1 - kept);
    }
    return text;
}

static Outcome collect(const Process *process, ProcessEvent event, const Trial *trial) {
    if (start_of(trial) != START_BY_DRIVER) {
        return outcome_of_process(process, event, g_string_new_len(process->output->str, (gssize)process->output->len));
    }
    GString *text = driver_results(process->output, trial->main_class != NULL);
    bool finished = g_str_equal(text->str, LAST_LINE) || g_str_has_suffix(text->str, "\n" LAST_LINE);
    if (finished) g_string_truncate(text, text->len - strlen(LAST_LINE));
    if (finished && event == PROCESS_ENDED && process->wait_status == 0) {
        return (Outcome){.ending = ENDING_FINISHED, .text = text, .log = process_log(process)};
    }
    return outcome_of_process(process, event, text);
}

static bool launch(Process *process, Workspace *workspace, const Jvm *jvm, const Trial *trial, const char *folder,
                   bool trusted, GError **error) {
    g_autofree char *classes = g_build_filename(folder, "classes", NULL);
    g_autofree char *scratch = g_build_filename(folder, "scratch", NULL);
    g_autofree char *jar =
        trial->classes->classes.count > MOST_LOOSE_CLASSES ? g_strconcat(classes, ".jar", NULL) : NULL;
    g_autofree char *class_path = g_strjoin(":", classes, jar, NULL);
    if (!make_folder(scratch, error) ||
        !(jar ? jar_write(jar, trial->classes, error) : write_case(classes, trial->classes, ".class", error)) ||
        !write_folder(trial, start_of(trial), classes, error))
        return false;
    g_auto(GStrv) command = command_for(jvm, trial, start_of(trial), class_path);
    return process_start(process, workspace, command, scratch, trusted ? NULL : scratch, error);
}

Outcome standalone_run(Workspace *workspace, const Jvm *jvm, const Trial *trial, double start_seconds, bool trusted) {
    g_autoptr(GError) error = NULL;
    g_auto(Process) process = {0};
    g_autofree char *folder = workspace_new_folder(workspace, &error);
    Outcome outcome;
    if (folder && launch(&process, workspace, jvm, trial, folder, trusted, &error)) {
        double start = clock_seconds();
        Wait wait = {.deadline = start + start_seconds + trial->timeout, .interruptible = trial->interruptible};
        outcome = collect(&process, process_wait(&process, &wait), trial);
        outcome.seconds = clock_seconds() - start;
    } else {
        outcome = outcome_not_run(error);
    }
    if (folder) remove_tree(folder);
    return outcome;
}
