#include "harness/trace/text.h"

#include "harness/cli/console.h"
#include "harness/store/json.h"
#include "harness/trace/run.h"
#include "vm/base/memory.h"

typedef struct {
    TraceText *state;
    const json_t *record;
    GString *out;
} Line;

#define ADD(line, ...) g_string_append_printf((line)->out, __VA_ARGS__)

static const char *text_of(const Line *line, const char *key) { return json_text(line->record, key); }
static long long count_of(const Line *line, const char *key) { return json_count(line->record, key); }
static bool has(const Line *line, const char *key) { return json_object_get(line->record, key) != NULL; }

/* Adds the member after its lead, if the record has it. */
static void add_text(const Line *line, const char *lead, const char *key) {
    if (has(line, key)) ADD(line, "%s%s", lead, text_of(line, key));
}

static void add_caller(const Line *line, const char *lead) {
    if (has(line, "caller")) ADD(line, "%s%s at %lld", lead, text_of(line, "caller"), count_of(line, "caller_offset"));
}

static void add_thread(const Line *line) {
    json_t **threads = &line->state->threads;
    const char *name = text_of(line, "thread");
    if (!*threads) *threads = json_object();
    if (!json_object_get(*threads, name)) json_add_count(*threads, name, count_of(line, "thread_id"));
    ADD(line, "[%s", name);
    if (json_count(*threads, name) != count_of(line, "thread_id")) ADD(line, ", id %lld", count_of(line, "thread_id"));
    ADD(line, " %lld] ", count_of(line, "depth"));
}

static void add_slots(const Line *line, const char *key, const char *used, const char *limit, bool numbered) {
    ADD(line, "  %s %lld/%lld [", key, count_of(line, used), count_of(line, limit));
    const json_t *slots = json_object_get(line->record, key);
    for (size_t i = 0; i < json_array_size(slots); i++) {
        Line slot = {.record = json_array_get(slots, i), .out = line->out};
        if (i) ADD(line, ", ");
        if (numbered) ADD(line, "%lld", count_of(&slot, "slot"));
        add_text(&slot, ":", "name");
        add_text(&slot, numbered ? "=" : "", "value");
    }
    ADD(line, "]");
}

static void write_enter(const Line *line) {
    add_text(line, "enter ", "method");
    add_caller(line, " from ");
}

static void write_step(const Line *line) {
    if (has(line, "line")) ADD(line, "line %-4lld", count_of(line, "line"));
    ADD(line, "%5lld: %-14s", count_of(line, "offset"), text_of(line, "instruction"));
    add_text(line, ", which is ", "bootstrap");
    add_slots(line, "stack", "stack_used", "max_stack", false);
    add_slots(line, "locals", "locals_used", "max_locals", true);
}

static void write_call(const Line *line) {
    add_text(line, "call ", "reference");
    add_text(line, ", resolved to ", "resolved");
    add_text(line, ", selected ", "selected");
    add_text(line, has(line, "selected") ? " for " : ", nothing selected for ", "receiver");
}

static void write_return(const Line *line) {
    ADD(line, "return");
    add_text(line, " ", "value");
    add_caller(line, " to ");
}

static void add_exception(const Line *line, const char *lead) {
    add_text(line, lead, "exception");
    if (has(line, "message")) ADD(line, " (%s)", text_of(line, "message"));
    ADD(line, " in %s at %lld", text_of(line, "method"), count_of(line, "offset"));
}

static void write_catch(const Line *line) {
    add_exception(line, "catch ");
    ADD(line, ": row %lld (%s from %lld to %lld) leads to %lld", count_of(line, "row"), text_of(line, "catches"),
        count_of(line, "start"), count_of(line, "end"), count_of(line, "handler"));
}

static void write_unwind(const Line *line) {
    add_exception(line, "throw ");
    ADD(line, ": no row matches");
    add_caller(line, ", on to ");
}

static void write_collected(const Line *line) { ADD(line, "object #%lld was collected", count_of(line, "object")); }

static void write_cut(const Line *line) {
    ADD(line, "the trace is cut here, after %lld steps; see --steps and --method", count_of(line, "steps"));
}

static void write_summary(const Line *line) {
    if (!line->state->has_summary) ADD(line, "\nmax_stack needed reached  max_locals needed reached   steps  method\n");
    line->state->has_summary = true;
    ADD(line, "%9lld %6lld %7lld  %10lld %6lld %7lld %7lld  %s", count_of(line, "max_stack"),
        count_of(line, "needed_stack"), count_of(line, "reached_stack"), count_of(line, "max_locals"),
        count_of(line, "needed_locals"), count_of(line, "reached_locals"), count_of(line, "steps"),
        text_of(line, "method"));
}

static void write_registers(const Line *line) {
    const json_t *code = json_object_get(line->record, "code");
    ADD(line, "\nregister code of %s\n  instructions: %lld of bytecode, %zu of register code\n",
        text_of(line, "method"), count_of(line, "bytecode_instructions"), json_array_size(code));
    if (has(line, "bytecode_dispatches")) {
        ADD(line, "  dispatches: %lld of bytecode, %lld of register code", count_of(line, "bytecode_dispatches"),
            count_of(line, "dispatches"));
    } else {
        ADD(line, "  dispatches: not compared, as the run was cut");
    }
    for (size_t i = 0; i < json_array_size(code); i++) {
        Line insn = {.record = json_array_get(code, i)};
        ADD(line, "\n%8lldx %4lld: %-32s // %lld: %s", count_of(&insn, "dispatches"), count_of(&insn, "index"),
            text_of(&insn, "instruction"), count_of(&insn, "offset"), text_of(&insn, "bytecode"));
        if (count_of(&insn, "runs") > 1 && count_of(&insn, "dispatches"))
            ADD(line, "; fused with the next %lld", count_of(&insn, "runs") - 1);
    }
}

static void add_stream(const Line *line, const char *key) {
    const char *text = text_of(line, key);
    if (*text) ADD(line, "\n%s:\n%s%s", key, text, g_str_has_suffix(text, "\n") ? "" : "\n");
}

static void write_end(const Line *line) {
    add_stream(line, "output");
    add_stream(line, "errors");
    add_text(line, "\nthe run ", "ending");
    if (has(line, "status")) ADD(line, " with status %lld", count_of(line, "status"));
}

static const struct {
    const char *event;
    void (*write)(const Line *line);
} writers[] = {
    {"step", write_step},           {"call", write_call},   {"enter", write_enter},
    {"return", write_return},       {"catch", write_catch}, {"unwind", write_unwind},
    {"collected", write_collected}, {"cut", write_cut},     {"summary", write_summary},
    {"registers", write_registers}, {"end", write_end},
};

char *trace_text(TraceText *text, const json_t *record) {
    g_autoptr(GString) out = g_string_new(NULL);
    Line line = {text, record, out};
    for (size_t i = 0; i < COUNT_OF(writers) && !out->len; i++) {
        if (!record_is(record, writers[i].event)) continue;
        if (has(&line, "thread")) add_thread(&line);
        writers[i].write(&line);
        g_string_append_c(out, '\n');
    }
    return printable(out->str, (gssize)out->len);
}

void trace_text_clear(TraceText *text) { json_decref(text->threads); }
