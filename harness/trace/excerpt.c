#include "harness/trace/excerpt.h"

#include "harness/cli/printed.h"
#include "harness/store/json.h"
#include "harness/trace/run.h"
#include "harness/trace/text.h"
#include "oracle/drive/plan.h"
#include "vm/classfile/print.h"

enum { LINES_AT_EACH_END = 100, LONGEST_LINE = 500 };

typedef struct {
    TraceText text;
    char *method;       /* that the wanted call runs, or NULL */
    size_t calls_ahead; /* the driver's calls of it that are still to come before that one */
    GPtrArray *lines;
    size_t start, end; /* of the wanted call's lines */
    bool has_steps;
} Excerpt;

static void find_call(Excerpt *self, const Trial *trial, size_t line) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, trial);
    const Step *wanted = line < plan.steps.count ? &plan.steps.items[line] : NULL;
    if (wanted && wanted->method) {
        g_autofree char *key = step_member_key(wanted);
        self->method = PRINTED(out, print_text(out, key));
        for (const Step *step = plan.steps.items; step < wanted; step++)
            self->calls_ahead += step->method == wanted->method || step->constructor == wanted->method;
    }
    arena_free(&arena);
}

static void take_record(const json_t *record, void *user) {
    Excerpt *self = user;
    if (!json_object_get(record, "thread") && !record_is(record, "cut")) return;
    self->has_steps |= record_is(record, "step");
    bool is_driven = json_count(record, "depth") == 1 && g_strcmp0(json_text(record, "method"), self->method) == 0;
    if (is_driven && record_is(record, "enter") && self->calls_ahead-- == 0) self->start = self->lines->len;
    g_ptr_array_add(self->lines, trace_text(&self->text, record));
    bool leaves = is_driven && (record_is(record, "return") || record_is(record, "unwind"));
    if (leaves && self->start != SIZE_MAX) self->end = MIN(self->end, self->lines->len);
}

static char *join_lines(char **lines, size_t count) {
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (i == LINES_AT_EACH_END && count - i > LINES_AT_EACH_END) {
            g_string_append_printf(text, "(%zu lines are left out)\n", count - i - LINES_AT_EACH_END);
            i = count - LINES_AT_EACH_END;
        }
        bool is_long = g_utf8_strlen(lines[i], -1) > LONGEST_LINE;
        g_autofree char *start = is_long ? g_utf8_substring(lines[i], 0, LONGEST_LINE) : NULL;
        g_string_append_printf(text, is_long ? "%s...\n" : "%s", is_long ? start : lines[i]);
    }
    return g_string_free(text, false);
}

char *trace_excerpt(Workspace *workspace, const Trial *trial, size_t line) {
    if (!trial->main_class && trial->depth == DEPTH_LINK) return NULL;
    Trial once = *trial;
    once.twice = false;
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    Excerpt self = {.lines = lines, .start = SIZE_MAX, .end = SIZE_MAX};
    find_call(&self, &once, line);
    /* The steps up to a crash or a timeout are worth having too. */
    trace_run(workspace, &once, &(TraceSettings){.steps = DEFAULT_STEPS}, take_record, &self, NULL);
    trace_text_clear(&self.text);
    free(self.method);
    size_t start = self.start == SIZE_MAX ? 0 : self.start;
    return self.has_steps ? join_lines((char **)lines->pdata + start, MIN(self.end, lines->len) - start) : NULL;
}
