#include "harness/conform/publish.h"

#include "harness/cli/console.h"
#include "harness/conform/failures.h"
#include "harness/conform/scoreboard.h"
#include "harness/report/junit.h"
#include "harness/store/json.h"
#include "oracle/files.h"
#include "oracle/run/standalone.h"

typedef struct {
    const SuiteCase *entry;
    const Jvm *jvm;
    const Result *result;
} Row;

/* Each selected case on the first subject, then on the next. */
static GArray *list_rows(const Conformance *conformance) {
    GArray *rows = g_array_new(false, false, sizeof(Row));
    for (size_t i = 0; i < conformance->panel->subjects.count; i++) {
        VEC_FOREACH (entry, conformance->suite->cases) {
            Row row = {entry, conformance->panel->subjects.items[i], conformance_result(conformance, entry, i)};
            if (entry->selected) g_array_append_val(rows, row);
        }
    }
    return rows;
}

#define FOREACH_ROW(row, rows)                                                                                         \
    for (const Row *row = (Row *)(rows)->data; row < (Row *)(rows)->data + (rows)->len; row++)

void publish_to_console(const Conformance *conformance) {
    g_autoptr(GArray) rows = list_rows(conformance);
    FOREACH_ROW(row, rows) {
        Grade grade = row->result->grade;
        if (grade == GRADE_NOT_RUN || grade == GRADE_PASSED || grade == GRADE_KNOWN) continue;
        bool several = conformance->panel->subjects.count > 1;
        console_result("%s: %s%s%s: %s", grade_name(grade), row->entry->name, several ? " on " : "",
                       several ? row->jvm->name : "", row->result->message);
    }
    g_autofree char *table = scoreboard(conformance);
    console_result("%s", g_strchomp(table));
}

static json_t *whole_text(const char *text) { return json_printable(text, SIZE_MAX); }

static bool write_json(const GArray *rows, const char *folder, GError **error) {
    json_t *results = json_array();
    FOREACH_ROW(row, rows) {
        const Result *result = row->result;
        json_array_append_new(results,
                              json_pack("{so so ss so so}", "case", whole_text(row->entry->name), "subject",
                                        whole_text(row->jvm->name), "grade", grade_name(result->grade), "message",
                                        whole_text(result->message), "details", whole_text(result->details)));
    }
    g_autoptr(json_t) all = json_pack("{si so}", "format", STORED_FORMAT, "results", results);
    g_autofree char *path = g_build_filename(folder, "conform.json", NULL);
    return json_write(path, all, error);
}

static char *failures_as_known(const Conformance *conformance, const GArray *rows) {
    GString *text = g_string_new(NULL);
    FOREACH_ROW(row, rows) {
        if (!text->len || row->jvm != row[-1].jvm) failures_append_subject(text, row->jvm->name);
        if (!row->result->details) continue;
        const char *note = failures_note(conformance->known, row->jvm->name, row->entry->name);
        failures_append_case(text, row->entry->name, note ? note : "");
    }
    return g_string_free(text, false);
}

static bool write_junit(const GArray *rows, const char *folder, GError **error) {
    static const JunitResult results[GRADE_COUNT] = {
        [GRADE_NOT_RUN] = JUNIT_ERROR, [GRADE_PASSED] = JUNIT_PASSED, [GRADE_CHOICE] = JUNIT_SKIPPED,
        [GRADE_KNOWN] = JUNIT_SKIPPED, [GRADE_FAILED] = JUNIT_FAILED, [GRADE_UNEXPECTED_PASS] = JUNIT_FAILED};
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(JunitCase));
    FOREACH_ROW(row, rows) {
        const Result *result = row->result;
        JunitCase test = {row->jvm->name,  row->entry->name, results[result->grade],
                          result->message, result->details,  result->seconds};
        g_array_append_val(cases, test);
    }
    g_autofree char *path = g_build_filename(folder, "junit.xml", NULL);
    return junit_write(path, "jvmdiff conform", (JunitCase *)cases->data, cases->len, error);
}

/* Each failing case, as source and ready to run. One that has come to pass loses its folder. */
static bool write_failures(const Conformance *conformance, const char *folder, GError **error) {
    VEC_FOREACH (entry, conformance->suite->cases) {
        if (!entry->selected) continue;
        g_autofree char *path = g_build_filename(folder, "conform-failures", entry->name, NULL);
        remove_tree(path);
        bool fails = false;
        for (size_t i = 0; i < conformance->panel->subjects.count; i++) {
            fails |= conformance_result(conformance, entry, i)->details != NULL;
        }
        if (!fails) continue;
        Trial trial = suite_trial(entry);
        if (!standalone_write_reproducer(&trial, path, error) ||
            (entry->row && !write_case(path, &entry->files, "", error)))
            return false;
    }
    return true;
}

static bool write_text(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return replace_file(path, text, -1, error);
}

bool publish_to_folder(const Conformance *conformance, const char *folder, GError **error) {
    g_autoptr(GArray) rows = list_rows(conformance);
    g_autofree char *known = failures_as_known(conformance, rows);
    g_autofree char *table = scoreboard(conformance);
    return write_json(rows, folder, error) && write_text(folder, "conform.md", table, error) &&
           write_text(folder, "conform-failures.txt", known, error) && write_junit(rows, folder, error) &&
           write_failures(conformance, folder, error);
}
