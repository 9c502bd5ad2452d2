#include "harness/conform/expectation.h"

#include "harness/store/lines.h"
#include "oracle/drive/plan.h"
#include "oracle/files.h"

#define TABLE_HEADER "# Recorded by jvmdiff conform --record. Format 1."
#define ROW_HEADING "== "

static char **program_lines(const Outcome *outcome) {
    g_autoptr(GString) text = g_string_new_len(outcome->text->str, (gssize)outcome->text->len);
    /* Without these, a program's expectation is just what `java Main >expected.txt` leaves. */
    static const char clean_exit[] = "exit status 0\n";
    if (outcome->ending == ENDING_EXITED && outcome->status == 0)
        g_string_truncate(text, text->len - strlen(clean_exit));
    g_string_replace(text, NO_NEWLINE, "\n", 0);
    return lines_of(text->str, text->len);
}

char **expectation_lines(const Trial *trial, const Outcome *outcome) {
    if (trial->main_class) return program_lines(outcome);
    char **lines = lines_of(outcome->text->str, outcome->text->len);
    Arena arena = {0};
    Plan plan = plan_trial(&arena, trial);
    for (size_t i = 0; lines[i] && i < plan.steps.count; i++) {
        g_autofree char *label = step_label(&plan.steps.items[i]);
        g_autofree char *result = lines[i];
        lines[i] = g_strconcat(label, " => ", result, NULL);
    }
    arena_free(&arena);
    return lines;
}

/* The number of cases from `first` on that share its file. */
static size_t sharing_file(const Suite *suite, const SuiteCase *first) {
    const SuiteCase *next = first;
    while (next < suite->cases.items + suite->cases.count && g_str_equal(next->expectation, first->expectation)) next++;
    return next - first;
}

static bool read_rows(SuiteCase *rows, size_t count, char **lines, GError **error) {
    for (char **line = lines; *line; line++) g_strchomp(*line);
    if (!*lines || !g_str_equal(*lines, TABLE_HEADER)) {
        return fail(error, "%s does not start with '" TABLE_HEADER "'", rows->expectation);
    }
    g_autoptr(GHashTable) headings = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, ROW_HEADING)) g_hash_table_insert(headings, *line + strlen(ROW_HEADING), line);
    }
    for (SuiteCase *row = rows; row < rows + count; row++) {
        char **line = g_hash_table_lookup(headings, row->row);
        if (!line) continue;
        g_autoptr(GStrvBuilder) expected = g_strv_builder_new();
        while (*++line && !g_str_has_prefix(*line, ROW_HEADING)) {
            if (**line) g_strv_builder_add(expected, *line);
        }
        row->expected = g_strv_builder_end(expected);
    }
    return true;
}

bool expectations_read(Suite *suite, GError **error) {
    for (size_t i = 0, count; i < suite->cases.count; i += count) {
        SuiteCase *first = &suite->cases.items[i];
        count = sharing_file(suite, first);
        if (!g_file_test(first->expectation, G_FILE_TEST_EXISTS)) continue;
        g_auto(GStrv) lines = lines_of_file(first->expectation, error);
        if (!lines || (first->row && !read_rows(first, count, lines, error))) return false;
        if (!first->row) first->expected = g_steal_pointer(&lines);
    }
    return true;
}

bool expectations_write(const Suite *suite, GError **error) {
    for (size_t i = 0, count; i < suite->cases.count; i += count) {
        const SuiteCase *first = &suite->cases.items[i];
        count = sharing_file(suite, first);
        g_autoptr(GString) text = g_string_new(first->row ? TABLE_HEADER "\n" : NULL);
        bool selected = false;
        for (const SuiteCase *entry = first; entry < first + count; entry++) {
            selected |= entry->selected;
            if (!entry->expected) continue;
            if (entry->row) g_string_append_printf(text, ROW_HEADING "%s\n", entry->row);
            for (char **line = entry->expected; *line; line++) g_string_append_c(g_string_append(text, *line), '\n');
        }
        if (selected && !replace_file(first->expectation, text->str, (gssize)text->len, error)) return false;
    }
    return true;
}

/* `marks` are lines of LABEL | REASON, or LABEL | REASON | INSTEAD. A label is the first word of a line of output. */
static char *reason_for_line(char **marks, const char *expected, const char *actual) {
    for (char **mark = marks; *mark; mark++) {
        g_auto(GStrv) parts = g_strsplit(*mark, "|", 3);
        if (line_says_nothing(*mark) || (parts[2] && !strstr(actual, g_strstrip(parts[2])))) continue;
        g_autofree char *start = g_strconcat(g_strstrip(parts[0]), " ", NULL);
        if (g_str_has_prefix(expected, start) && g_str_has_prefix(actual, start)) return g_strdup(g_strstrip(parts[1]));
    }
    return NULL;
}

bool expectation_choice(const SuiteCase *entry, char **actual, char **reason, GError **error) {
    g_autofree char *all = g_strjoinv("\n", actual);
    *reason = entry->choice.reason && strstr(all, entry->choice.instead) ? g_strdup(entry->choice.reason) : NULL;
    g_autofree char *path = g_build_filename(entry->path, "choices.txt", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || g_strv_length(actual) != g_strv_length(entry->expected)) return true;
    g_auto(GStrv) marks = lines_of_file(path, error);
    for (size_t i = 0; marks && marks[i]; i++) {
        if (line_says_nothing(marks[i]) || strchr(marks[i], '|')) continue;
        return fail(error, "%s:%zu: expected LABEL | REASON", path, i + 1);
    }
    for (size_t i = 0; marks && actual[i]; i++) {
        if (g_str_equal(entry->expected[i], actual[i])) continue;
        g_free(*reason);
        if (!(*reason = reason_for_line(marks, entry->expected[i], actual[i]))) break;
    }
    return marks != NULL;
}
