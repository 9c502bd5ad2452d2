#include "harness/campaign/tally.h"

#include "fuzz/mutate/breach/rules.h"
#include "harness/compare/defects.h"
#include "harness/store/store.h"

enum { MOST_SAMPLES = 240, LONGEST_NAME = 2000 };

struct Tally {
    GMutex lock;
    json_t *run;
    json_t *counts; /* a member of the run */
    double sample_interval, next_sample;
};

static json_t *describe_jvms(const Panel *panel) {
    json_t *jvms = json_array();
    for (size_t i = 0; i <= panel->subjects.count; i++) {
        const Jvm *jvm = i ? panel->subjects.items[i - 1] : panel->oracle;
        json_array_append_new(jvms, json_pack("{s:s, s:o, s:o, s:b}", "role", i ? "subject" : "oracle", "name",
                                              json_printable(jvm->name, LONGEST_NAME), "version",
                                              json_printable(jvm->version, LONGEST_NAME), "isolated", jvm->isolated));
    }
    return jvms;
}

Tally *tally_new(const char *command, const Panel *panel) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *started = g_date_time_format(now, "%FT%TZ");
    Tally *tally = g_new0(Tally, 1);
    /* IDs sort by time. */
    tally->run =
        json_pack("{s:i, s:o, s:o, s:s, s:o, s:[]}", "format", STORED_FORMAT, "id",
                  json_sprintf("%014" G_GINT64_MODIFIER "x%08x", g_get_real_time(), g_random_int()), "command",
                  json_printable(command, LONGEST_NAME), "started", started, "jvms", describe_jvms(panel), "timeline");
    tally->counts = json_group(tally->run, "counts");
    tally->sample_interval = 0.5;
    return tally;
}

void tally_free(Tally *tally) {
    json_decref(tally->run);
    g_free(tally);
}

static void add(Tally *tally, const char *group, const char *name, uint64_t amount) {
    json_add_count(group ? json_group(tally->counts, group) : tally->counts, name, (json_int_t)amount);
}

void tally_add(Tally *tally, const char *group, const char *name, uint64_t amount) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    add(tally, group, name, amount);
}

uint64_t tally_get(Tally *tally, const char *group, const char *name) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    const json_t *counts = group ? json_object_get(tally->counts, group) : tally->counts;
    return name ? (uint64_t)json_count(counts, name) : json_object_size(counts);
}

void tally_set_figure(Tally *tally, const char *name, double value) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    json_object_set_new(json_group(tally->run, "figures"), name, json_real(value));
}

/* By its ID or its name. The ID is NULL if there is none. */
static RuleInfo find_rule(const char *name) {
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        RuleInfo info = rule_info(rule);
        if (g_str_equal(info.id, name) || g_str_equal(info.name, name)) return info;
    }
    return (RuleInfo){0};
}

static RuleInfo first_broken_rule(const Trial *trial) {
    ClassError defect;
    bool found = trial->only_class ? class_defect(trial->classes, trial->only_class, &defect)
                                   : first_defect(trial->classes, NULL, NULL, &defect);
    return found ? find_rule(defect.rule) : (RuleInfo){0};
}

/* A case that aims at a rule or a limit counts for it, on the side that the oracle took. */
static void count_rule(Tally *tally, const Specimen *specimen, const char *observation) {
    bool refused = strstr(observation, "define fails") || strstr(observation, "link fails");
    RuleInfo rule = specimen->change ? find_rule(specimen->change) : (RuleInfo){0};
    if (rule.id) refused = strstr(observation, strrchr(rule.exception, '/') + 1);
    if (!rule.id && specimen->change)
        tally_add(tally, refused ? "changes_rejected" : "changes_accepted", specimen->change, 1);
    if (!rule.id && refused) rule = first_broken_rule(&specimen->trial);
    if (rule.id) tally_add(tally, refused ? "rules_rejected" : "rules_accepted", rule.id, 1);
}

void tally_case(Tally *tally, const Specimen *specimen, const Comparison *comparison, Judgement judgement) {
    if (!specimen->trial.main_class) count_rule(tally, specimen, comparison->expected.text->str);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    add(tally, NULL, "cases", 1);
    add(tally, NULL, "compared", 1);
    add(tally, "verdicts", verdict_name(judgement.verdict), 1);
    if (judgement.verdict == VERDICT_PERMITTED) add(tally, "permitted_by_rule", judgement.reason, 1);
    if (judgement.verdict == VERDICT_INCONCLUSIVE) add(tally, "inconclusive_by_reason", judgement.reason, 1);
    for (size_t i = 0; i <= comparison->witness_count; i++) {
        const Outcome *outcome = i ? &comparison->witnesses[i - 1].outcome : &comparison->expected;
        if (!outcome->methods_compiled) continue;
        add(tally, "compiled_methods", "compiled", outcome->methods_compiled);
        add(tally, "compiled_methods", "still_compiled_after_their_calls", outcome->methods_still_compiled);
    }
}

static void add_sample(Tally *tally, double seconds) {
    json_t *timeline = json_object_get(tally->run, "timeline");
    if (json_array_size(timeline) == MOST_SAMPLES) {
        for (size_t i = 0; i < MOST_SAMPLES / 2; i++) json_array_remove(timeline, i);
        tally->sample_interval *= 2;
    }
    double edges = json_number_value(json_object_get(json_object_get(tally->run, "figures"), "edges"));
    size_t opcodes = json_object_size(json_object_get(tally->counts, "opcodes_executed"));
    size_t rules = json_object_size(json_object_get(tally->counts, "rules_rejected"));
    json_array_append_new(timeline, json_pack("[f, I, I, I, I, I]", seconds, json_count(tally->counts, "cases"),
                                              json_count(tally->counts, "compared"), (json_int_t)opcodes,
                                              (json_int_t)rules, (json_int_t)edges));
    tally->next_sample = seconds + tally->sample_interval;
}

void tally_sample(Tally *tally, double seconds) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    if (seconds >= tally->next_sample) add_sample(tally, seconds);
}

json_t *tally_snapshot(Tally *tally, double seconds, bool finished) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&tally->lock);
    if (finished) add_sample(tally, seconds);
    json_add_count(tally->run, "revision", 1);
    json_object_set_new(tally->run, "seconds", json_real(seconds));
    json_object_set_new(tally->run, "finished", json_boolean(finished));
    return json_deep_copy(tally->run);
}
