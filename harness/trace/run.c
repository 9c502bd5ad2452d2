#include "harness/trace/run.h"

#include "harness/store/json.h"
#include "oracle/files.h"
#include "oracle/process/interrupt.h"
#include "oracle/run/standalone.h"

/* A bytecode can take several instructions of register code, as a stack shuffle does. */
enum { LONGEST_OUTPUT = 32 << 10, DISPATCHES_PER_STEP = 8 };

typedef struct {
    Workspace *workspace;
    const Trial *trial;
    const TraceSettings *settings;
    TraceSink *sink;
    void *user;
    char *folder, *classes;
    Case drivers;
    json_t *bytecode; /* by method: its instructions, and its steps */
    bool has_steps, was_cut;
} Tracing;

bool record_is(const json_t *record, const char *event) { return g_str_equal(json_text(record, "event"), event); }

static void add_option(GStrvBuilder *command, const char *name, const char *value) {
    g_autofree char *option = g_strconcat(name, ":", value, NULL);
    g_strv_builder_add(command, option);
}

static void add_names(GStrvBuilder *command, const char *option, char **names) {
    for (; names && *names; names++) {
        g_autofree char *name = modified_utf8(*names);
        add_option(command, option, name);
    }
}

/* A reproducer starts any program from a class Main, whose frames would show. That is needed only for a name that the
 * VM would take for an option. */
static char *entry_of(const Trial *trial) {
    if (!trial->main_class || strchr("-@", *trial->main_class)) return standalone_entry(trial);
    return g_strdelimit(plain_utf8(trial->main_class), "/", '.');
}

static char **command_of(const Tracing *self, const char *file, bool fast, GError **error) {
    Jvm *vm = jvm_new(DEFAULT_SUBJECT, false, error);
    if (!vm) return NULL;
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_addv(command, (const char **)vm->command);
    jvm_free(vm);
    g_autofree char *steps =
        g_strdup_printf("%" G_GUINT64_FORMAT, self->settings->steps * (fast ? DISPATCHES_PER_STEP : 1));
    add_option(command, "-Xtrace", file);
    add_option(command, "-Xtrace-steps", steps);
    add_names(command, "-Xtrace-include", self->settings->included);
    add_names(command, "-Xtrace-method", self->settings->methods);
    g_autofree char *support = g_path_get_dirname(UNDRIVEN_CLASS_PREFIX);
    add_option(command, "-Xtrace-except", support);
    VEC_FOREACH (driver, self->drivers.classes) add_option(command, "-Xtrace-except", driver->name);
    if (fast) g_strv_builder_add(command, "-Xtrace-registers");
    g_autofree char *entry = entry_of(self->trial);
    g_strv_builder_add_many(command, "-cp", self->classes, entry, NULL);
    return g_strv_builder_end(command);
}

static void take_step_record(Tracing *self, json_t *record) {
    const char *method = json_text(record, "method");
    self->has_steps |= record_is(record, "step");
    if (record_is(record, "method")) {
        size_t count = json_array_size(json_object_get(record, "code"));
        json_object_set_new(json_group(self->bytecode, method), "instructions", json_integer((json_int_t)count));
    }
    if (record_is(record, "summary"))
        json_add_count(json_group(self->bytecode, method), "steps", json_count(record, "steps"));
    self->sink(record, self->user);
}

/* Runs that were cut have not got equally far, so their counts say nothing side by side. */
static void take_register_record(Tracing *self, json_t *record) {
    const json_t *bytecode = json_object_get(self->bytecode, json_text(record, "method"));
    if (!bytecode || !record_is(record, "registers")) return;
    json_object_set(record, "bytecode_instructions", json_object_get(bytecode, "instructions"));
    if (!self->was_cut) json_object_set(record, "bytecode_dispatches", json_object_get(bytecode, "steps"));
    self->sink(record, self->user);
}

/* A VM that is killed may leave half a line. */
static void read_records(Tracing *self, FILE *file, bool fast) {
    g_autofree char *line = NULL;
    size_t room = 0;
    for (ssize_t length; (length = getline(&line, &room, file)) > 0;) {
        g_autoptr(json_t) record = json_loadb(line, (size_t)length, 0, NULL);
        self->was_cut |= record_is(record, "cut");
        if (json_is_object(record)) (fast ? take_register_record : take_step_record)(self, record);
    }
}

/* The trace is opened first, so that the case cannot put something else in its place. */
static bool run_once(Tracing *self, bool fast, Process *process, ProcessEvent *event, GError **error) {
    g_autofree char *writable = g_build_filename(self->folder, fast ? "fast" : "plain", NULL);
    g_autofree char *scratch = g_build_filename(writable, "scratch", NULL);
    g_autofree char *path = g_build_filename(writable, "trace", NULL);
    if (!make_folder(scratch, error)) return false;
    g_auto(GStrv) command = command_of(self, path, fast, error);
    if (!command) return false;
    FILE *file = fopen(path, "w+e");
    if (!file) return fail_errno(error, "cannot write %s", path);
    bool started = process_start(process, self->workspace, command, scratch, writable, error);
    if (started) {
        Wait wait = {.deadline = clock_seconds() + self->trial->timeout, .interruptible = self->trial->interruptible};
        *event = process_wait(process, &wait);
        read_records(self, file, fast);
    }
    (void)fclose(file);
    return started;
}

static void tell_end(const Tracing *self, const Process *process, const Outcome *outcome, bool was_cut) {
    bool exited = outcome->ending == ENDING_EXITED && !was_cut;
    g_autoptr(json_t) record = json_pack("{s:s, s:s, s:o*, s:o, s:o}", "event", "end", "ending",
                                         was_cut ? "was cut" : ending_name(outcome->ending), "status",
                                         exited ? json_integer(outcome->status) : NULL, "output",
                                         json_printable(process->output->str, LONGEST_OUTPUT), "errors",
                                         json_printable(process->errors->str, LONGEST_OUTPUT));
    self->sink(record, self->user);
}

static bool check_ending(const Tracing *self, const Outcome *outcome, GError **error) {
    g_autofree char *summary = outcome_summary(outcome);
    if (outcome->ending != ENDING_EXITED) return fail(error, "the trace stops early: %s", summary);
    if (self->has_steps) return true;
    const char *refusal = strstr(outcome->log, REFUSAL_PREFIX);
    if (refusal) return fail(error, "no instruction ran, as a class was %.*s", (int)strcspn(refusal, "\n"), refusal);
    if (outcome->status) return fail(error, "no instruction ran: %s", summary);
    return fail(error, self->settings->methods ? "no method that --method names was called" : "no instruction ran");
}

static bool run_both(Tracing *self, GError **error) {
    g_auto(Process) plain = {0}, fast = {0};
    ProcessEvent event = PROCESS_ENDED;
    if (!run_once(self, false, &plain, &event, error)) return false;
    bool was_cut = self->was_cut;
    g_auto(Outcome) outcome = outcome_of_process(&plain, event, g_string_new(NULL));
    bool ok = check_ending(self, &outcome, error);
    if (ok && self->settings->registers && (ok = run_once(self, true, &fast, &event, error))) {
        g_auto(Outcome) second = outcome_of_process(&fast, event, g_string_new(NULL));
        ok = check_ending(self, &second, error);
    }
    /* A driver that got nowhere still exits with 0, which says nothing of the case. */
    if (self->has_steps || self->trial->main_class || outcome.ending != ENDING_EXITED)
        tell_end(self, &plain, &outcome, was_cut);
    return ok;
}

bool trace_run(Workspace *workspace, const Trial *trial, const TraceSettings *settings, TraceSink *sink, void *user,
               GError **error) {
    g_autofree char *folder = workspace_new_folder(workspace, error);
    if (!folder) return false;
    g_autofree char *classes = g_build_filename(folder, "classes", NULL);
    g_autoptr(json_t) bytecode = json_object();
    Tracing self = {workspace, trial, settings, sink, user, folder, classes, .bytecode = bytecode};
    bool ok = standalone_drivers(trial, &self.drivers, error) && standalone_write_reproducer(trial, classes, error) &&
              run_both(&self, error);
    case_free(&self.drivers);
    remove_tree(folder);
    return ok;
}
