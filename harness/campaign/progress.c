#include "harness/campaign/progress.h"

#include "fuzz/mutate/breach/rules.h"
#include "harness/cli/console.h"
#include "vm/classfile/opcodes.h"

#include <math.h>

void progress_show(Tally *tally, double seconds, double seconds_left) {
    g_autoptr(GString) line = g_string_new(NULL);
    uint64_t cases = tally_get(tally, NULL, "cases");
    g_string_printf(line, "%" G_GUINT64_FORMAT " case%s, %.0f a second", cases, plural(cases), (double)cases / seconds);
    for (Verdict verdict = 0; verdict < VERDICT_NOT_RUN; verdict++) {
        uint64_t count = tally_get(tally, "verdicts", verdict_name(verdict));
        if (count) g_string_append_printf(line, ", %" G_GUINT64_FORMAT " %s", count, verdict_name(verdict));
    }
    g_string_append_printf(line, ", findings: %" G_GUINT64_FORMAT, tally_get(tally, "occurrences", NULL));
    if (seconds_left <= 0) g_string_append(line, ", finishing");
    if (seconds_left > 0 && isfinite(seconds_left)) g_string_append_printf(line, ", %.0f s left", seconds_left);
    console_progress("%s", line->str);
}

static void show_group(const json_t *counts, const char *group, const char *title) {
    g_autoptr(GString) line = g_string_new(NULL);
    const char *name;
    json_t *count;
    json_object_foreach(json_object_get(counts, group), name, count) {
        g_string_append_printf(line, "%s%s %" JSON_INTEGER_FORMAT, line->len ? ", " : "", name,
                               json_integer_value(count));
    }
    if (line->len) console_result("  %s: %s", title, line->str);
}

static void show_blind_spots(const json_t *counts) {
    const json_t *executed = json_object_get(counts, "opcodes_executed");
    if (!executed) return;
    console_result("  reached: %zu of %d opcodes executed in a sample; of %d rules, %zu broken and %zu just kept",
                   json_object_size(executed), OPCODE_COUNT, RULE_COUNT,
                   json_object_size(json_object_get(counts, "rules_rejected")),
                   json_object_size(json_object_get(counts, "rules_accepted")));
}

void progress_sum_up(const json_t *run) {
    const json_t *counts = json_object_get(run, "counts");
    double seconds = json_real_value(json_object_get(run, "seconds"));
    json_int_t cases = json_count(counts, "cases"), compared = json_count(counts, "compared");
    console_result("compared %" JSON_INTEGER_FORMAT " of %" JSON_INTEGER_FORMAT " case%s in %.1f s, %.0f a second",
                   compared, cases, plural(cases), seconds, (double)compared / seconds);
    if (json_count(counts, "instructions")) {
        console_result("  the valid ones executed about %.0f instructions a second on each JVM",
                       (double)json_count(counts, "instructions") / seconds);
    }
    show_group(counts, "verdicts", "verdicts");
    show_group(counts, "permitted_by_rule", "permitted");
    show_group(counts, "inconclusive_by_reason", "inconclusive");
    show_group(counts, "discarded_by_reason", "discarded");
    show_group(counts, "false_alarms", "suspected, and cleared by a second look");
    show_group(counts, "compiled_methods", "methods");
    show_blind_spots(counts);
}
