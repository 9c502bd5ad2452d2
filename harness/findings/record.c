#include "harness/findings/record.h"

#include "harness/explain/listing.h"
#include "harness/store/store.h"
#include "harness/trace/excerpt.h"
#include "harness/version.h"
#include "oracle/drive/driver.h"
#include "oracle/drive/plan.h"
#include "oracle/files.h"
#include "oracle/load/gather.h"
#include "oracle/run/standalone.h"

enum { LONGEST_TEXT = 32 << 10, LONGEST_LINE = 2000 };

static const char *const DEPTH_NAMES[] = {
    [DEPTH_LINK] = "link", [DEPTH_QUICK] = "quick", [DEPTH_THOROUGH] = "thorough"};

static json_t *line_of(const char *text) { return json_printable(text, LONGEST_LINE); }

static json_t *take_line(char *text) {
    json_t *line = line_of(text);
    g_free(text);
    return line;
}

/* A class's name may be any bytes, and has to come back as it was. */
static json_t *exact_name(const char *name) {
    g_autofree char *escaped = name ? g_strescape(name, NULL) : NULL;
    return escaped ? json_string(escaped) : json_null();
}

static json_t *describe_side(const Jvm *jvm, const Trial *trial, const Outcome *outcome, size_t line) {
    bool ended = outcome->ending == ENDING_FINISHED || (outcome->ending == ENDING_EXITED && outcome->text->len);
    return json_pack(
        "{s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "name", line_of(jvm->name), "version", line_of(jvm->version), "command",
        take_line(standalone_command_line(jvm, trial, "repro")), "ending", ending_name(outcome->ending), "result",
        take_line(ended && line != SIZE_MAX ? outcome_line(outcome, line) : outcome_summary(outcome)), "observation",
        json_printable(outcome->text->str, LONGEST_TEXT), "log", json_printable(outcome->log, 4 * LONGEST_TEXT));
}

static json_t *describe_size(const Case *classes) {
    return json_pack("{s:I, s:I, s:I}", "classes", (json_int_t)classes->classes.count, "bytes",
                     (json_int_t)case_byte_count(classes), "instructions", (json_int_t)instruction_count(classes));
}

static json_t *describe_trial(const Trial *trial) {
    json_t *classes = json_array();
    VEC_FOREACH (member, trial->classes->classes) json_array_append_new(classes, exact_name(member->name));
    return json_pack("{s:o, s:o, s:s, s:b, s:b}", "classes", classes, "main_class", exact_name(trial->main_class),
                     "depth", DEPTH_NAMES[trial->depth], "in_runner", trial->venue == VENUE_SHARED, "twice",
                     trial->twice);
}

static json_t *describe_step(const Suspect *suspect) {
    size_t line = suspect_judgement(suspect).line;
    if (suspect_verdict(suspect) != VERDICT_DIFFER) return json_null();
    if (suspect->trial.main_class) return json_sprintf("line %zu of the output", line + 1);
    Arena arena = {0};
    Plan plan = plan_trial(&arena, &suspect->trial);
    json_t *label = line < plan.steps.count ? take_line(step_label(&plan.steps.items[line])) : json_null();
    arena_free(&arena);
    return label;
}

static json_t *describe_trace(const Suspect *suspect, size_t line) {
    const Panel *panel = bench_panel(suspect->bench);
    Trial trial = suspect->trial;
    trial.timeout = panel->timeout;
    g_autofree char *trace = trace_excerpt(panel->workspace, &trial, line);
    return json_printable(trace, SIZE_MAX);
}

static const char *allegiance(const Suspect *suspect, const Jvm *jvm) {
    const Panel *panel = bench_panel(suspect->bench);
    g_auto(Outcome) outcome = bench_run(suspect->bench, jvm, &suspect->trial);
    Hearing hearing = {&suspect->trial, panel->oracle, jvm, true, 0, NULL};
    if (judge(&hearing, suspect_expected(suspect), &outcome).verdict == VERDICT_AGREE) return "oracle";
    const Outcome *actual = suspect_actual(suspect);
    return outcome.ending == actual->ending && g_string_equal(outcome.text, actual->text) ? "subject" : "neither";
}

/* The odd one out is the one JVM that stands alone, where all others agree. */
static void add_other_views(json_t *record, const Suspect *suspect) {
    const Panel *panel = bench_panel(suspect->bench);
    json_t *others = json_array();
    size_t with_oracle = 0, with_subject = 0;
    VEC_FOREACH (jvm, panel->subjects) {
        if (*jvm == suspect->subject) continue;
        const char *side = allegiance(suspect, *jvm);
        with_oracle += g_str_equal(side, "oracle");
        with_subject += g_str_equal(side, "subject");
        json_array_append_new(others, json_pack("{s:o, s:s}", "name", line_of((*jvm)->name), "agrees_with", side));
    }
    size_t count = json_array_size(others);
    bool oracle_alone = count ? with_subject == count : suspect_judgement(suspect).oracle_at_fault;
    const Jvm *odd = oracle_alone ? panel->oracle : with_oracle == count ? suspect->subject : NULL;
    json_object_set_new(record, "others", others);
    json_object_set_new(record, "odd_one_out", line_of(odd ? odd->name : NULL));
}

static json_t *describe(const Specimen *specimen, const Reduction *reduction, const char *signature) {
    const Suspect *suspect = &reduction->suspect;
    size_t line = suspect_verdict(suspect) == VERDICT_DIFFER ? suspect_judgement(suspect).line : SIZE_MAX;
    g_autofree char *listing = case_listing(suspect->trial.classes);
    json_t *record = json_pack("{s:i, s:s}", "format", STORED_FORMAT, "jvmdiff", JVMDIFF_VERSION);
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"id", take_line(finding_id(signature))},
        {"signature", line_of(signature)},
        {"verdict", json_string(verdict_name(suspect_verdict(suspect)))},
        {"symptoms", json_pack("[o]", line_of(reduction->diagnosis.symptom))},
        {"subjects", json_pack("[o]", line_of(suspect->subject->name))},
        {"recurs", json_string(recurrence_name(reduction->recurrence))},
        {"strict", json_boolean(bench_panel(suspect->bench)->strict)},
        {"origin", line_of(specimen->origin)},
        {"seed", specimen->seeded ? json_sprintf("%" G_GUINT64_FORMAT, specimen->seed) : json_null()},
        {"change", line_of(specimen->change)},
        {"original", describe_size(specimen->trial.classes)},
        {"min", describe_size(suspect->trial.classes)},
        {"reduction", json_pack("{s:I, s:f, s:b}", "candidates", (json_int_t)reduction->candidates, "seconds",
                                reduction->seconds, "finished", reduction->finished)},
        {"step", describe_step(suspect)},
        {"oracle",
         describe_side(bench_panel(suspect->bench)->oracle, &suspect->trial, suspect_expected(suspect), line)},
        {"subject", describe_side(suspect->subject, &suspect->trial, suspect_actual(suspect), line)},
        {"divergence", reduction->diagnosis.divergence ? json_incref(reduction->diagnosis.divergence) : json_null()},
        {"trial", describe_trial(&suspect->trial)},
        {"trace", describe_trace(suspect, line)},
        {"bytecode", json_printable(listing, SIZE_MAX)},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++) json_object_set_new(record, members[i].key, members[i].value);
    add_other_views(record, suspect);
    return record;
}

typedef struct {
    const Trial *original, *reduced;
} Trials;

static bool write_cases(const char *folder, const void *user, GError **error) {
    const Trials *trials = user;
    g_autofree char *original = g_build_filename(folder, "original", NULL);
    g_autofree char *min = g_build_filename(folder, "min", NULL);
    g_autofree char *repro = g_build_filename(folder, "repro", NULL);
    return write_case(original, trials->original->classes, ".class", error) &&
           (!trials->original->resources || write_case(original, trials->original->resources, "", error)) &&
           write_case(min, trials->reduced->classes, ".class", error) &&
           standalone_write_reproducer(trials->reduced, repro, error);
}

json_t *record_file(const char *out, const char *run, const Specimen *specimen, const Reduction *reduction,
                    const char *signature, GError **error) {
    g_autoptr(json_t) record = describe(specimen, reduction, signature);
    json_object_set_new(record, "run", line_of(run));
    Trials trials = {&specimen->trial, &reduction->suspect.trial};
    return store_put_finding(out, record, write_cases, &trials, error) ? g_steal_pointer(&record) : NULL;
}

bool record_add_symptom(const char *out, const char *id, const char *symptom, GError **error) {
    g_autoptr(json_t) line = line_of(symptom);
    return store_add_symptom(out, id, json_string_value(line), error);
}

static bool load_resources(const char *folder, Case *resources, GError **error) {
    g_autofree char *original = g_build_filename(folder, "original", NULL);
    Case files = {0};
    bool gathered = gather_folder(original, &files, error);
    VEC_FOREACH (file, files.classes) {
        if (!has_extension(file->name, ".class")) case_add(resources, file->name, file->bytes);
    }
    case_free(&files);
    return gathered;
}

static bool load_classes(const char *folder, const json_t *names, Case *classes, GError **error) {
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *escaped = json_string_value(json_array_get(names, i));
        g_autofree char *name = g_strcompress(escaped ? escaped : "");
        g_autofree char *file_name = member_file_name(name, ".class");
        g_autofree char *path = g_build_filename(folder, "min", file_name, NULL);
        if (!gather_file(path, "", classes, error)) return false;
        VEC_LAST(classes->classes).name = arena_string(&classes->arena, name, strlen(name));
    }
    return classes->classes.count || fail(error, "%s/finding.json lists no classes", folder);
}

bool record_load(const char *out, const json_t *record, LoadedCase *loaded, Trial *trial, GError **error) {
    g_autofree char *folder = finding_folder(out, json_text(record, "id"));
    const json_t *stored = json_object_get(record, "trial");
    if (!load_classes(folder, json_object_get(stored, "classes"), &loaded->classes, error)) return false;
    if (*json_text(stored, "main_class")) loaded->main_class = g_strcompress(json_text(stored, "main_class"));
    if (loaded->main_class && !load_resources(folder, &loaded->resources, error)) return false;
    *trial = (Trial){.classes = &loaded->classes,
                     .resources = &loaded->resources,
                     .main_class = loaded->main_class,
                     .venue = json_is_true(json_object_get(stored, "in_runner")) ? VENUE_SHARED : VENUE_FRESH,
                     .twice = json_is_true(json_object_get(stored, "twice"))};
    for (Depth depth = 0; depth < COUNT_OF(DEPTH_NAMES); depth++) {
        if (g_str_equal(DEPTH_NAMES[depth], json_text(stored, "depth"))) trial->depth = depth;
    }
    return true;
}

char *record_preset(const json_t *record, const char *side, GError **error) {
    const char *name = json_text(json_object_get(record, side), "name");
    if (preset_find(name)) return (char *)name;
    fail(error, "%s was found with the command '%s' as %s; name the JVM to run with --%s", json_text(record, "id"),
         name, side, side);
    return NULL;
}
