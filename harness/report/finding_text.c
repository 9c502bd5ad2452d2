#include "harness/report/finding_text.h"

#include "vm/base/memory.h"

enum { LOG_LINES = 40 };

static char *fence_for(const char *text, size_t least) {
    size_t length = least;
    for (const char *run = strchr(text, '`'); run; run = strchr(run + strspn(run, "`"), '`')) {
        length = MAX(length, strspn(run, "`") + 1);
    }
    return g_strnfill(length, '`');
}

void markdown_block(GString *out, const char *text) {
    g_autofree char *fence = fence_for(text, 3);
    g_string_append_printf(out, "\n%s\n%s%s%s\n", fence, text, g_str_has_suffix(text, "\n") ? "" : "\n", fence);
}

static void append_code(GString *out, const char *text) {
    g_autofree char *fence = fence_for(text, 1);
    g_autofree char *line = g_strdelimit(g_strdup(text), "\n", ' ');
    const char *pad = fence[1] ? " " : "";
    g_string_append_printf(out, "%s%s%s%s%s", fence, pad, line, pad, fence);
}

/* Leaves out an item without a value. */
static void append_item(GString *out, const char *title, const char *value) {
    if (!*value) return;
    g_string_append_printf(out, "- %s: ", title);
    append_code(out, value);
    g_string_append_c(out, '\n');
}

static void append_facts(GString *out, const json_t *record) {
    static const char *const items[][2] = {{"ID", "id"},         {"Recurs", "recurs"}, {"Odd one out", "odd_one_out"},
                                           {"Found by", "run"},  {"Origin", "origin"}, {"Seed of the case", "seed"},
                                           {"Change", "change"}, {"Known", "known"}};
    for (size_t i = 0; i < COUNT_OF(items); i++) append_item(out, items[i][0], json_text(record, items[i][1]));
    g_autofree char *symptoms = json_join(json_object_get(record, "symptoms"), "; ");
    append_item(out, "Symptoms", symptoms);
    const json_t *others = json_object_get(record, "others");
    for (size_t i = 0; i < json_array_size(others); i++) {
        const char *side = json_text(json_array_get(others, i), "agrees_with");
        const char *title = g_str_equal(side, "oracle")    ? "With the oracle"
                            : g_str_equal(side, "subject") ? "With the subject"
                                                           : "With neither";
        append_item(out, title, json_text(json_array_get(others, i), "name"));
    }
}

static void append_divergence(GString *out, const json_t *divergence) {
    if (!json_is_object(divergence)) return;
    g_string_append(out, "\n## The first diverging instruction\n\n");
    if (!*json_text(divergence, "instruction")) {
        append_item(out, "None found", json_text(divergence, "summary"));
        return;
    }
    g_autofree char *place = g_strdup_printf("%s.%s%s, offset %" JSON_INTEGER_FORMAT, json_text(divergence, "class"),
                                             json_text(divergence, "method"), json_text(divergence, "descriptor"),
                                             json_count(divergence, "offset"));
    g_autofree char *inputs = json_join(json_object_get(divergence, "inputs"), ", ");
    append_item(out, "Instruction", json_text(divergence, "instruction"));
    append_item(out, "In", place);
    append_item(out, "Inputs", inputs);
    append_item(out, "On the oracle", json_text(divergence, "oracle"));
    append_item(out, "On the subject", json_text(divergence, "subject"));
    append_item(out, "Section of the JVMS", json_text(divergence, "section"));
}

static void append_side(GString *out, const char *title, const json_t *side) {
    g_string_append_printf(out, "\n### %s\n\n", title);
    append_item(out, "JVM", json_text(side, "name"));
    append_item(out, "Version", json_text(side, "version"));
    append_item(out, "Result", json_text(side, "result"));
    append_item(out, "Command, in the finding's folder", json_text(side, "command"));
    g_auto(GStrv) lines = g_strsplit(json_text(side, "log"), "\n", LOG_LINES + 1);
    if (g_strv_length(lines) > LOG_LINES) *lines[LOG_LINES] = '\0';
    g_autofree char *log = g_strjoinv("\n", lines);
    if (*log) markdown_block(out, log);
}

char *finding_markdown(const json_t *record) {
    GString *out = g_string_new("# ");
    append_code(out, json_text(record, "signature"));
    g_string_append(out, "\n\n");
    append_facts(out, record);
    append_divergence(out, json_object_get(record, "divergence"));
    g_string_append_printf(
        out, "\n## The case\n\nReduced from %" JSON_INTEGER_FORMAT " instructions to %" JSON_INTEGER_FORMAT ".\n",
        json_count(json_object_get(record, "original"), "instructions"),
        json_count(json_object_get(record, "min"), "instructions"));
    markdown_block(out, json_text(record, "bytecode"));
    g_string_append(out, "\n## Results\n\n");
    append_item(out, "First different at", json_text(record, "step"));
    append_side(out, "Expected", json_object_get(record, "oracle"));
    append_side(out, "Actual", json_object_get(record, "subject"));
    return g_string_free(out, false);
}
