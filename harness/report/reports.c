#include "harness/report/reports.h"

#include "harness/cli/console.h"
#include "harness/report/finding_text.h"
#include "harness/report/junit.h"
#include "harness/report/page.h"
#include "harness/store/store.h"
#include "oracle/embed.h"
#include "oracle/files.h"

EMBED_FILE(report_style, "harness/report/report.css")
EMBED_FILE(report_script, "harness/report/report.js")

static bool write_summary(const char *out, const json_t *summary, GError **error) {
    g_autofree char *path = g_build_filename(out, "summary.json", NULL);
    g_autoptr(json_t) plain = json_deep_copy(json_object_get(summary, "runs"));
    for (size_t i = 0; i < json_array_size(plain); i++) json_object_del(json_array_get(plain, i), "timeline");
    g_autoptr(json_t) numbers = json_copy((json_t *)summary);
    json_object_del(numbers, "records");
    json_object_set(numbers, "runs", plain);
    return json_write(path, numbers, error);
}

static bool write_junit(const char *out, const json_t *summary, GError **error) {
    const json_t *runs = json_object_get(summary, "runs"), *records = json_object_get(summary, "records");
    g_autofree JunitCase *cases = xcalloc(json_array_size(runs) + json_array_size(records), sizeof *cases);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        bool finished = json_is_true(json_object_get(run, "finished"));
        cases[count++] = (JunitCase){"jvmdiff.runs",
                                     json_text(run, "command"),
                                     finished ? JUNIT_PASSED : JUNIT_ERROR,
                                     "the run did not finish",
                                     NULL,
                                     json_number_value(json_object_get(run, "seconds"))};
    }
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        bool known = json_is_string(json_object_get(record, "known"));
        char *name = g_strconcat(json_text(record, "id"), " ", json_text(record, "signature"), NULL);
        char *details = finding_markdown(record);
        g_ptr_array_add(texts, name);
        g_ptr_array_add(texts, details);
        cases[count++] = (JunitCase){"jvmdiff.findings",
                                     name,
                                     known ? JUNIT_SKIPPED : JUNIT_FAILED,
                                     json_text(record, known ? "known" : "signature"),
                                     details,
                                     0};
    }
    g_autofree char *path = g_build_filename(out, "junit.xml", NULL);
    return junit_write(path, "jvmdiff", cases, count, error);
}

static bool write_page(const char *out, const json_t *summary, GError **error) {
    g_autofree char *json = json_dumps(summary, JSON_COMPACT | JSON_REAL_PRECISION(10));
    g_autofree char *path = g_build_filename(out, "report.html", NULL);
    Page page = {"jvmdiff report", "The same facts are in summary.json, and in each finding's finding.json.",
                 report_style(), report_script()};
    g_autofree char *html = page_html(&page, json);
    return replace_file(path, html, -1, error);
}

void reports_announce(const char *out, size_t new_count, size_t known_count) {
    console_result("findings: %zu new, %zu known; see %s/report.html", new_count, known_count, out);
}

bool reports_write(const char *out, const json_t *known, json_t **summary, GError **error) {
    g_auto(StoreLock) lock = store_lock(out, error);
    if (lock < 0) return false;
    g_autoptr(json_t) gathered = summary_gather(out, known);
    if (summary) *summary = json_incref(gathered);
    return write_summary(out, gathered, error) && write_junit(out, gathered, error) && write_page(out, gathered, error);
}
