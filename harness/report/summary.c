#include "harness/report/reports.h"

#include "fuzz/mutate/breach/rules.h"
#include "harness/store/store.h"
#include "vm/classfile/opcodes.h"

static void add_counts(json_t *total, json_t *counts) {
    const char *name;
    json_t *value;
    json_object_foreach(counts, name, value) {
        if (json_is_object(value)) add_counts(json_group(total, name), value);
        if (json_is_integer(value)) json_add_count(total, name, json_integer_value(value));
    }
}

/* Every opcode and rule is listed, so that those that no case reached show. */
static json_t *opcode_counts(const json_t *counts) {
    json_t *opcodes = json_object();
    for (size_t i = 0; i < OPCODE_COUNT; i++) {
        json_add_count(opcodes, opcode_table[i].name,
                       json_count(json_object_get(counts, "opcodes_executed"), opcode_table[i].name));
    }
    return opcodes;
}

static json_t *both_sides(const json_t *accepted, const json_t *rejected, const char *name) {
    return json_pack("{s:I, s:I}", "accepted", json_count(accepted, name), "rejected", json_count(rejected, name));
}

static json_t *rule_counts(json_t *counts) {
    json_t *rules = json_object();
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        RuleInfo info = rule_info(rule);
        json_t *row = both_sides(json_group(counts, "rules_accepted"), json_group(counts, "rules_rejected"), info.id);
        json_object_set_new(row, "section", json_string(info.section));
        json_object_set_new(rules, info.id, row);
    }
    return rules;
}

static json_t *change_counts(json_t *counts) {
    json_t *accepted = json_group(counts, "changes_accepted"), *rejected = json_group(counts, "changes_rejected");
    json_t *changes = json_copy(accepted);
    json_object_update(changes, rejected);
    const char *name;
    json_t *value;
    json_object_foreach(changes, name, value) json_object_set_new(changes, name, both_sides(accepted, rejected, name));
    return changes;
}

/* Returns how many are known. */
static size_t annotate(json_t *records, const json_t *known, const json_t *occurrences) {
    size_t known_count = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        json_t *note = json_object_get(known, json_text(record, "id"));
        json_object_set_new(record, "known", note ? json_incref(note) : json_null());
        json_object_set_new(record, "occurrences", json_integer(json_count(occurrences, json_text(record, "id"))));
        known_count += note != NULL;
    }
    return known_count;
}

static bool is_finished(const json_t *run) { return json_is_true(json_object_get(run, "finished")); }

static char *work_of(const json_t *run) {
    g_autofree char *jvms = json_dumps(json_object_get(run, "jvms"), JSON_SORT_KEYS);
    return g_strconcat(json_text(run, "command"), jvms, NULL);
}

/* A shard that was killed and then retried ran the same cases twice. */
static json_t *without_retried(json_t *runs) {
    g_autoptr(GHashTable) finished = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t index;
    json_t *run;
    json_array_foreach(runs, index, run) {
        if (is_finished(run)) g_hash_table_add(finished, work_of(run));
    }
    json_t *kept = json_array();
    json_array_foreach(runs, index, run) {
        g_autofree char *work = is_finished(run) ? NULL : work_of(run);
        if (!work || !g_hash_table_contains(finished, work)) json_array_append(kept, run);
    }
    json_decref(runs);
    return kept;
}

static json_t *totals(json_t *runs, double *seconds, size_t *unfinished) {
    json_t *counts = json_object();
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        add_counts(counts, json_object_get(run, "counts"));
        *seconds += json_number_value(json_object_get(run, "seconds"));
        *unfinished += !is_finished(run);
        json_object_set_new(run, "cases", json_integer(json_count(json_object_get(run, "counts"), "cases")));
        json_object_del(run, "counts");
    }
    return counts;
}

json_t *summary_gather(const char *out, const json_t *known) {
    static const char *const groups[] = {
        "verdicts",         "permitted_by_rule", "inconclusive_by_reason", "discarded_by_reason", "false_alarms",
        "compiled_methods", "occurrences"};
    size_t damaged = 0, unfinished = 0;
    double seconds = 0;
    json_t *runs = without_retried(store_runs(out, &damaged));
    json_t *records = store_findings(out, &damaged);
    g_autoptr(json_t) counts = totals(runs, &seconds, &unfinished);
    size_t known_count = annotate(records, known, json_group(counts, "occurrences"));
    const struct {
        const char *name;
        json_int_t value;
    } numbers[] = {
        {"cases", json_count(counts, "cases")},
        {"compared", json_count(counts, "compared")},
        {"inconclusive", json_count(json_group(counts, "verdicts"), "inconclusive")},
        {"permitted", json_count(json_group(counts, "verdicts"), "permitted")},
        {"findings", (json_int_t)json_array_size(records)},
        {"new_findings", (json_int_t)(json_array_size(records) - known_count)},
        {"known_findings", (json_int_t)known_count},
        {"unfinished_runs", (json_int_t)unfinished},
        {"damaged_files", (json_int_t)damaged},
        {"instructions", json_count(counts, "instructions")},
        {"instructions_per_second",
         seconds > 0 ? (json_int_t)((double)json_count(counts, "instructions") / seconds) : 0},
        {"sampled_cases", json_count(counts, "sampled_cases")},
    };
    json_t *summary = json_pack("{s:i, s:f}", "format", STORED_FORMAT, "seconds", seconds);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) json_add_count(summary, numbers[i].name, numbers[i].value);
    for (size_t i = 0; i < COUNT_OF(groups); i++) json_object_set(summary, groups[i], json_group(counts, groups[i]));
    json_object_set_new(summary, "opcodes_executed", opcode_counts(counts));
    json_object_set_new(summary, "rules", rule_counts(counts));
    json_object_set_new(summary, "changes", change_counts(counts));
    json_object_set_new(summary, "runs", runs);
    json_object_set_new(summary, "records", records);
    return summary;
}
