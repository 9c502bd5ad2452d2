#include "harness/reduce/by_command.h"

#include "harness/cli/console.h"
#include "harness/compare/bench.h"
#include "harness/explain/listing.h"
#include "harness/reduce/test_command.h"
#include "oracle/files.h"
#include "oracle/load/load.h"
#include "oracle/process/interrupt.h"

#include <stdio.h>

typedef struct {
    TestCommand test;
    LoadedCase best;
    bool on_resources; /* they are what is being reduced, and the classes stay */
    const char *out;
    char *min;
    double deadline;
    Bench *bench; /* NULL unless a JVM was named */
    GError *failure;
} Job;

static size_t first_with_bug(void *user, const Case *candidates, size_t count) {
    return test_command_first_with_bug(&((Job *)user)->test, candidates, count);
}

static bool should_stop(void *user) {
    const Job *self = user;
    return self->failure || interrupt_requested() || clock_seconds() > self->deadline;
}

/* One whole case is in OUT at every moment. */
static bool save(const Job *self, const Case *classes, const Case *resources, GError **error) {
    g_autofree char *staging = g_build_filename(self->out, ".staging", NULL);
    g_autofree char *previous = g_build_filename(self->out, ".previous", NULL);
    remove_tree(staging);
    if (!write_case(staging, classes, ".class", error) || !write_case(staging, resources, "", error)) return false;
    remove_tree(previous);
    (void)rename(self->min, previous);
    if (rename(staging, self->min) != 0) return fail_errno(error, "cannot write %s", self->min);
    remove_tree(previous);
    return true;
}

static void improved(void *user, const Case *best, const char *pass) {
    Job *self = user;
    const Case *classes = self->on_resources ? &self->best.classes : best;
    save(self, classes, self->on_resources ? best : &self->best.resources, &self->failure);
    if (console_is_terminal())
        console_progress("reducing: %zu classes, %zu bytes (%s)", classes->classes.count, case_byte_count(classes),
                         pass);
}

static char *run_probed(void *user, const Case *probed, Side side) {
    const Job *self = user;
    const Panel *panel = bench_panel(self->bench);
    if (side == SIDE_SUBJECT && !panel->subjects.count) return NULL;
    Trial trial = {.classes = probed,
                   .resources = &self->best.resources,
                   .main_class = self->best.main_class,
                   .depth = DEPTH_QUICK,
                   .venue = VENUE_FRESH_DRIVEN,
                   .interruptible = true};
    g_auto(Outcome) outcome =
        bench_run(self->bench, side == SIDE_ORACLE ? panel->oracle : *panel->subjects.items, &trial);
    return outcome.text->len ? g_string_free(g_steal_pointer(&outcome.text), false) : NULL;
}

/* Reduces the classes, or else drops the other files. Returns whether nothing was left to try. */
static bool reduce_part(Job *self, bool on_resources) {
    Case *part = on_resources ? &self->best.resources : &self->best.classes;
    self->on_resources = self->test.varies_resources = on_resources;
    self->test.rest = on_resources ? &self->best.classes : &self->best.resources;
    ReduceOptions options = {.user = self,
                             .first_with_bug = first_with_bug,
                             .batch_size = self->test.jobs,
                             .should_stop = should_stop,
                             .improved = improved,
                             .prober = {self, self->bench ? run_probed : NULL},
                             .entry_class = on_resources ? NULL : self->best.main_class,
                             .whole_files = on_resources};
    ReduceResult result = reduce_case(part, &options);
    case_free(part);
    *part = result.best;
    return result.finished;
}

static bool reduce_loaded(Job *self, GError **error) {
    LoadedCase *best = &self->best;
    size_t bytes = case_byte_count(&best->classes);
    self->test.rest = &best->resources;
    if (!test_command_check(&self->test, &best->classes, error)) return false;
    /* The other files go first because each test has to write them, and last because the classes then need fewer. */
    bool finished = reduce_part(self, true) && reduce_part(self, false);
    if (finished && test_command_proves_flaky(&self->test, &best->classes)) finished = reduce_part(self, false);
    finished = finished && reduce_part(self, true);
    if (self->failure) return fail(error, "%s", self->failure->message);
    if (!save(self, &best->classes, &best->resources, error)) return false;
    size_t size = instruction_count(&best->classes);
    console_result("%s from %zu to %zu bytes, with %zu instruction%s, in %s", finished ? "reduced" : "partly reduced",
                   bytes, case_byte_count(&best->classes), size, plural(size), self->min);
    return true;
}

static Panel *open_named_jvms(const PanelOptions *jvms, GError **error) {
    PanelOptions named = *jvms;
    named.oracle_optional = !jvms->subjects;
    named.subjects = jvms->subjects ? jvms->subjects : (char *[]){NULL};
    return panel_open(&named, error);
}

bool reduce_by_command(const char *path, const char *command, double seconds, const PanelOptions *jvms, const char *out,
                       GError **error) {
    g_autofree char *min = g_build_filename(out, "min", NULL);
    if (g_file_test(min, G_FILE_TEST_EXISTS))
        return fail(error, "%s is there already; remove it, or give another --out", min);
    g_autoptr(Panel) panel = open_named_jvms(jvms, error);
    if (!panel || !make_folder(out, error)) return false;
    g_autoptr(Bench) bench = panel->oracle ? bench_new(panel) : NULL;
    Job self = {.test = {.workspace = panel->workspace,
                         .command = command,
                         .jobs = panel->jobs,
                         .timeout = jvms->timeout ? panel->timeout : 0},
                .out = out,
                .min = min,
                .deadline = clock_seconds() + seconds,
                .bench = bench};
    bool reduced = load_case(panel->workspace, path, &self.best, error) && reduce_loaded(&self, error);
    loaded_case_clear(&self.best);
    g_clear_error(&self.failure);
    return reduced;
}
