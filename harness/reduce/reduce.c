#include "harness/reduce/reduce.h"

#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "harness/reduce/survey.h"
#include "harness/reduce/weight.h"

/* In the first round a pass cuts its places into at most this many parts, and in each later one into twice as many. So
 * on a large case every pass takes its big steps before any takes small ones. */
enum { FIRST_PARTS = 16 };
/* A program is large from this many bytes. Its own passes run again if they have taken one part in MUCH of it. */
enum { LARGE_PROGRAM = 16 << 10, MUCH = 10 };

typedef struct {
    Draft draft;
    size_t first; /* of its places */
    uint64_t weight, hash;
} Attempt;

typedef struct {
    const ReduceOptions *options;
    ReduceResult result;
    Draft best; /* the model of result.best, whose classes hold its bytes */
    uint64_t weight, hash;
    VEC(Arena) kept; /* of the drafts that the best model shares parts with */
    Facts facts;
    GHashTable *refused; /* by hash */
    VEC(Attempt) attempts;
    VEC(Case) batch; /* their bytes */
    size_t parts;
    bool improved, coarse, stopped;
} Reducer;

static bool should_stop(Reducer *self) {
    const ReduceOptions *options = self->options;
    return self->stopped |= !self->stopped && options->should_stop && options->should_stop(options->user);
}

/* Takes over the draft's model and the bytes. */
static void adopt(Reducer *self, Attempt *attempt, Case *bytes) {
    case_free(&self->result.best);
    self->result.best = *bytes;
    *bytes = (Case){0};
    VEC_PUSH(self->kept, attempt->draft.arena);
    attempt->draft.arena = (Arena){0};
    CaseModel model = attempt->draft.model;
    Arena list = {0};
    LIST_UNSHARE(&list, model.classes);
    arena_free(&self->best.scratch);
    self->best.scratch = list;
    self->best.model = model;
    for (size_t i = 0; i < model.classes.count; i++)
        model.classes.items[i]->verbatim = self->result.best.classes.items[i].bytes;
    self->weight = attempt->weight;
    self->hash = attempt->hash;
    self->improved = true;
}

static bool is_worth_a_test(Reducer *self, const Pass *pass, Attempt *attempt, Case *bytes) {
    const CaseModel *model = &attempt->draft.model;
    attempt->weight = model_weight(model);
    if ((!model->classes.count && !self->options->whole_files) ||
        (attempt->weight >= self->weight && !pass->edit_bytes))
        return false;
    if (!model_write(model, NULL, bytes, NULL)) return false;
    attempt->hash = case_hash(bytes);
    if (attempt->hash == self->hash) return !pass->edit_bytes;
    if (g_hash_table_contains(self->refused, GSIZE_TO_POINTER(attempt->hash))) return false;
    VEC_FOREACH (other, self->attempts)
        if (other->hash == attempt->hash) return false;
    if (!facts_runs_away(&self->facts, model, bytes)) return true;
    g_hash_table_add(self->refused, GSIZE_TO_POINTER(attempt->hash));
    return false;
}

/* A lighter model of the same bytes needs no test, and is the last of its batch. */
static bool ends_with_same_bytes(const Reducer *self) {
    return self->attempts.count && VEC_LAST(self->attempts).hash == self->hash;
}

/* Fills the batch with ranges of `length` places from `end` down, and returns where they end. */
static size_t fill_batch(Reducer *self, const Pass *pass, const Survey *survey, size_t end, size_t length) {
    while (end > 0 && self->batch.count < MAX(self->options->batch_size, 1) && !ends_with_same_bytes(self) &&
           !should_stop(self)) {
        size_t first = (end - 1) / length * length;
        Attempt attempt = {.draft = survey_edit(survey, pass, &self->best, first, end), .first = first};
        Case bytes = {0};
        if (is_worth_a_test(self, pass, &attempt, &bytes)) {
            VEC_PUSH(self->attempts, attempt);
            VEC_PUSH(self->batch, bytes);
        } else {
            draft_clear(&attempt.draft);
            case_free(&bytes);
        }
        end = first;
    }
    return end;
}

/* Returns whether a candidate became the best, and then sets `end` to its first place. */
static bool test_batch(Reducer *self, const Pass *pass, size_t *end) {
    const ReduceOptions *options = self->options;
    size_t offered = self->batch.count - ends_with_same_bytes(self);
    size_t found = offered ? options->first_with_bug(options->user, self->batch.items, offered) : 0;
    self->result.candidates += offered;
    for (size_t i = 0; i < found; i++) g_hash_table_add(self->refused, GSIZE_TO_POINTER(self->attempts.items[i].hash));
    bool accepted = found < self->batch.count;
    if (accepted) {
        *end = self->attempts.items[found].first;
        adopt(self, &self->attempts.items[found], &self->batch.items[found]);
    }
    if (found < offered && options->improved) options->improved(options->user, &self->result.best, pass->name);
    VEC_FOREACH (attempt, self->attempts) draft_clear(&attempt->draft);
    VEC_FOREACH (bytes, self->batch) case_free(bytes);
    self->attempts.count = self->batch.count = 0;
    return accepted;
}

/* Tries all places at once, then halves, and so on. It goes from the last to the first, so that an edit leaves the
 * places still to come where they were. */
static void run_pass(Reducer *self, const Pass *pass) {
    Survey survey = {0};
    for (size_t length = SIZE_MAX; length > 1 && !should_stop(self); length = (length + 1) / 2) {
        if (!facts_gather(&self->facts, pass->needs, &self->best.model, &self->result.best)) break;
        if (length == SIZE_MAX || pass->needs) survey_take(&survey, pass, &self->best);
        length = MIN(length, 2 * (pass->singly ? MIN(survey.places, 1) : survey.places));
        size_t chosen = (length + 1) / 2;
        if (!chosen || (chosen < survey.places / self->parts && !pass->singly)) {
            self->coarse |= chosen > 0;
            break;
        }
        for (size_t end = survey.places; end > 0 && !self->stopped;) {
            end = fill_batch(self, pass, &survey, end, chosen);
            if (!test_batch(self, pass, &end)) continue;
            if (pass->exclusive) break;
            survey_take(&survey, pass, &self->best);
            end = MIN(end, survey.places);
        }
    }
    VEC_FREE(survey.stretches);
}

static void run_passes(Reducer *self, const Pass *passes) {
    for (const Pass *pass = passes; pass->name; pass++) {
        /* Bytes are the last resort, as any edit of its model makes a class one that the writer reproduces. */
        if (pass->edit_bytes && !pass[-1].edit_bytes && self->improved) break;
        if (!self->options->whole_files || pass->edit_case == drop_classes) run_pass(self, pass);
    }
}

static void cut_large_program(Reducer *self) {
    for (uint64_t before = UINT64_MAX; self->options->entry_class && self->weight < before - before / MUCH &&
                                       case_byte_count(&self->result.best) >= LARGE_PROGRAM;) {
        before = self->weight;
        run_passes(self, large_program_passes);
    }
}

/* Returns whether another round could find more. */
static bool run_round(Reducer *self) {
    self->improved = self->coarse = false;
    run_passes(self, isolating_passes);
    cut_large_program(self);
    run_passes(self, reduce_passes);
    self->parts = MIN(2 * self->parts, UINT32_MAX);
    return self->improved || self->coarse;
}

ReduceResult reduce_case(const Case *original, const ReduceOptions *options) {
    Reducer self = {.options = options,
                    .facts = {.runner = &options->prober},
                    .refused = g_hash_table_new(NULL, NULL),
                    .parts = FIRST_PARTS};
    self.best = (Draft){.entry_class = options->entry_class, .facts = &self.facts};
    Attempt start = {.hash = case_hash(original)};
    start.draft.model = model_read(&start.draft.arena, original);
    start.weight = model_weight(&start.draft.model);
    Case bytes = case_copy(original);
    adopt(&self, &start, &bytes);
    /* A program's run costs too much to be made twice. */
    if (!options->hangs && !options->entry_class && !options->whole_files)
        facts_measure_fuel(&self.facts, &self.best.model, original);
    while (run_round(&self) && !self.stopped) continue;
    self.result.finished = !self.stopped;
    VEC_FOREACH (arena, self.kept) arena_free(arena);
    VEC_FREE(self.kept);
    VEC_FREE(self.attempts);
    VEC_FREE(self.batch);
    draft_clear(&self.best);
    facts_clear(&self.facts);
    g_hash_table_unref(self.refused);
    return self.result;
}
