#include "harness/findings/intake.h"

#include "harness/cli/console.h"
#include "harness/findings/record.h"
#include "harness/findings/symptom.h"
#include "harness/store/store.h"
#include "oracle/process/interrupt.h"

#include <math.h>

enum {
    SMALL_ENOUGH = 10, /* instructions */
    TRIES_FOR_A_SMALL_CASE = 6,
};

/* The suspects that share a subject and a key. */
typedef struct {
    bool busy; /* one of them is being examined */
    const char *finding;
    unsigned examinations;
    double next_examination;
} Bucket;

struct Intake {
    IntakeOptions options;
    GMutex lock;
    GCond released;
    GHashTable *buckets;
    GHashTable *told; /* each finding's ID that was announced, and its ID and symptom for each symptom on file */
};

Intake *intake_new(const IntakeOptions *options) {
    Intake *intake = g_new0(Intake, 1);
    intake->options = *options;
    intake->buckets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    intake->told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return intake;
}

void intake_free(Intake *intake) {
    g_hash_table_unref(intake->buckets);
    g_hash_table_unref(intake->told);
    g_free(intake);
}

static bool is_news(Intake *intake, const char *id, const char *symptom) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&intake->lock);
    return g_hash_table_add(intake->told, g_strconcat(id, symptom, NULL));
}

static void announce(Intake *intake, const json_t *record) {
    const char *id = json_text(record, "id");
    if (!is_news(intake, id, "")) return;
    g_autofree char *folder = finding_folder(intake->options.out, id);
    json_int_t size = json_count(json_object_get(record, "min"), "instructions");
    console_result("%s finding %s: %s\n  %" JSON_INTEGER_FORMAT " instruction%s in %s/min",
                   json_object_get(intake->options.known, id) ? "known" : "new", id, json_text(record, "signature"),
                   size, plural(size), folder);
}

/* Returns the record, or NULL if there turns out to be no fault, or on failure. */
static json_t *file(Intake *intake, const Specimen *specimen, Reduction *reduction, GError **error) {
    g_autofree char *cause = diagnosis_signature(&reduction->diagnosis, &reduction->suspect);
    if (!verdict_is_fault(reduction->diagnosis.judgement.verdict)) return NULL;
    /* What cannot be reduced has no details worth telling apart. */
    bool unconfirmed = reduction->recurrence > RECURS_IN_A_RUNNER && !reduction->diagnosis.names_cause;
    g_autofree char *signature =
        unconfirmed ? g_strconcat("unconfirmed: ", reduction->diagnosis.key, NULL) : g_strdup(cause);
    json_t *record = record_file(intake->options.out, intake->options.run, specimen, reduction, signature, error);
    if (record) announce(intake, record);
    return record;
}

/* A second look at a bucket has no claim on time past the run's end, and files only what it can tell apart. */
static json_t *examine(Intake *intake, const Specimen *specimen, Reduction *reduction, bool is_first, GError **error) {
    Suspect *suspect = &reduction->suspect;
    reduction->recurrence = confirm(suspect);
    Judgement judgement = suspect_judgement(suspect);
    if (!verdict_is_fault(judgement.verdict)) {
        reduction->diagnosis.judgement = judgement;
        return NULL;
    }
    if (judgement.verdict != reduction->diagnosis.judgement.verdict || judgement.verdict == VERDICT_CRASH) {
        suspect_narrow(suspect);
        diagnosis_clear(&reduction->diagnosis);
        reduction->diagnosis = diagnose(suspect);
    }
    if (!verdict_is_fault(reduction->diagnosis.judgement.verdict)) return NULL;
    MinimizeOptions options = intake->options.minimize;
    if (!is_first) options.seconds = MIN(options.seconds, intake->options.deadline - clock_seconds());
    minimize(reduction, &options);
    if (!is_first && !reduction->finished && !reduction->diagnosis.names_cause) return NULL;
    return file(intake, specimen, reduction, error);
}

/* Returns the bucket if it is the caller's turn to examine a suspect. `finding` is what it has given so far, or NULL.
 */
static Bucket *claim(Intake *intake, const Specimen *specimen, const Reduction *reduction, const char **finding) {
    const Diagnosis *diagnosis = &reduction->diagnosis;
    const char *change = specimen->change && !diagnosis->names_cause && diagnosis->judgement.verdict == VERDICT_DIFFER
                             ? specimen->change
                             : "";
    g_autofree char *name = g_strjoin("\n", reduction->suspect.subject->name, diagnosis->key, change, NULL);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&intake->lock);
    Bucket *bucket = g_hash_table_lookup(intake->buckets, name);
    if (!bucket) g_hash_table_insert(intake->buckets, g_steal_pointer(&name), bucket = g_new0(Bucket, 1));
    while (bucket->busy && !bucket->finding) g_cond_wait(&intake->released, &intake->lock);
    double now = clock_seconds();
    bool due =
        !bucket->busy && !interrupt_requested() && now >= bucket->next_examination && now < intake->options.deadline;
    *finding = intake->options.exhaustive && !diagnosis->names_cause ? NULL : bucket->finding;
    if (*finding && !due) return NULL;
    bucket->busy = true;
    return bucket;
}

/* A bucket that may hold other causes, or whose case is still large, is looked at again, ever more rarely. */
static void release(Intake *intake, Bucket *bucket, const json_t *record, bool names_cause, double seconds) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&intake->lock);
    bucket->busy = false;
    g_cond_broadcast(&intake->released);
    if (record) bucket->finding = g_intern_string(json_text(record, "id"));
    if (!bucket->finding) return;
    bool small = record && json_count(json_object_get(record, "min"), "instructions") <= SMALL_ENOUGH;
    bool settled = ++bucket->examinations >= TRIES_FOR_A_SMALL_CASE || small;
    bucket->next_examination = names_cause && settled ? INFINITY : clock_seconds() + seconds * bucket->examinations;
}

Judgement intake_submit(Intake *intake, const Specimen *specimen, Suspect *suspect, GError **error) {
    g_auto(Reduction) reduction = {0};
    suspect_replace(&reduction.suspect, suspect);
    reduction.suspect.trial.interruptible = false;
    suspect_narrow(&reduction.suspect);
    if (!verdict_is_fault(suspect_verdict(&reduction.suspect))) return suspect_judgement(&reduction.suspect);
    g_autofree char *symptom = symptom_of(&reduction.suspect);
    if (!diagnose_with_fuel(&reduction.suspect, &reduction.fuelled, &reduction.diagnosis)) {
        reduction.diagnosis = diagnose(&reduction.suspect);
    }
    if (!verdict_is_fault(reduction.diagnosis.judgement.verdict)) return reduction.diagnosis.judgement;
    const char *finding;
    Bucket *bucket = claim(intake, specimen, &reduction, &finding);
    if (bucket) {
        double start = clock_seconds();
        bool names_cause = reduction.diagnosis.names_cause;
        g_autoptr(json_t) record = examine(intake, specimen, &reduction, !finding, error);
        release(intake, bucket, record, names_cause && reduction.recurrence <= RECURS_IN_A_RUNNER,
                clock_seconds() - start);
        if (record) finding = g_intern_string(json_text(record, "id"));
        if (*error || !verdict_is_fault(reduction.diagnosis.judgement.verdict)) finding = NULL;
    }
    if (finding && is_news(intake, finding, symptom)) record_add_symptom(intake->options.out, finding, symptom, error);
    reduction.diagnosis.judgement.finding = finding;
    return reduction.diagnosis.judgement;
}

Judgement intake_keep(Intake *intake, const Specimen *specimen, Suspect *suspect, GError **error) {
    g_auto(Reduction) reduction = {.recurrence = RECURS_NEVER};
    suspect_replace(&reduction.suspect, suspect);
    reduction.diagnosis = diagnose(&reduction.suspect);
    g_autoptr(json_t) record = file(intake, specimen, &reduction, error);
    reduction.diagnosis.judgement.finding = record ? g_intern_string(json_text(record, "id")) : NULL;
    return reduction.diagnosis.judgement;
}
