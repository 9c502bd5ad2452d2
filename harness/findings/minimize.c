#include "harness/findings/minimize.h"

#include "harness/cli/console.h"
#include "harness/findings/symptom.h"
#include "harness/reduce/reduce.h"
#include "harness/store/json.h"
#include "oracle/process/interrupt.h"

enum { CANDIDATES_FOR_A_RUNNER = 4, FLAKY_ATTEMPTS = 4, SLOWDOWN = 20 };
static const double LEAST_TIMEOUT = 0.3, CHEAP_DIAGNOSIS_SECONDS = 0.25, CHEAP_RUN_SECONDS = 0.01;

typedef struct {
    const Reduction *original;
    const MinimizeOptions *options;
    Suspect model; /* the original in the venue of this search; a candidate's trial differs only in its classes */
    bool guarded;  /* a candidate is accepted by its key, and not just by its symptom */
    Bench **benches;
    double deadline;
} Search;

typedef struct {
    const Search *search;
    Bench *bench;
    const Case *candidates;
    size_t count, first_with_bug;
} Share;

static bool has_same_key(const Suspect *candidate, const Diagnosis *original) {
    if (suspect_verdict(candidate) != original->judgement.verdict) return false;
    g_auto(Diagnosis) diagnosis = diagnose(candidate);
    return verdict_is_fault(diagnosis.judgement.verdict) && g_str_equal(diagnosis.key, original->key);
}

static bool shows_the_bug(const Search *search, const Suspect *candidate) {
    if (suspect_verdict(candidate) != suspect_verdict(&search->model)) return false;
    /* A case that is too large or too long for the probes has no cause to keep, and smaller ones will name theirs. */
    bool unexplained = g_str_equal(json_text(search->original->diagnosis.divergence, "status"), "unknown");
    if (search->guarded && !unexplained) return has_same_key(candidate, &search->original->diagnosis);
    g_autofree char *expected = symptom_of(&search->model);
    g_autofree char *actual = symptom_of(candidate);
    /* One cause has many symptoms, and the original's may take far more code than the plainest. */
    const Diagnosis *original = &search->original->diagnosis;
    return g_str_equal(expected, actual) || (original->names_cause && has_same_key(candidate, original));
}

static void test_once(Share *share) {
    const Suspect *model = &share->search->model;
    g_autofree Trial *trials = g_new(Trial, share->count);
    g_autofree Comparison *comparisons = g_new(Comparison, share->count);
    for (size_t i = 0; i < share->count; i++) {
        trials[i] = model->trial;
        trials[i].classes = &share->candidates[i];
    }
    bench_compare(share->bench, model->subject, trials, share->count, comparisons);
    for (size_t i = 0; i < share->count; i++) {
        g_auto(Suspect) candidate = {share->bench, model->subject, trials[i], comparisons[i]};
        if (i < share->first_with_bug && shows_the_bug(share->search, &candidate)) share->first_with_bug = i;
    }
}

static void *test_share(void *data) {
    Share *share = data;
    int attempts = share->search->original->recurrence == RECURS_SOMETIMES ? FLAKY_ATTEMPTS : 1;
    while (attempts-- && share->first_with_bug == share->count) test_once(share);
    return NULL;
}

static size_t first_with_bug(void *user, const Case *candidates, size_t count) {
    const Search *search = user;
    size_t each = (count + search->options->jobs - 1) / search->options->jobs;
    size_t share_count = count ? (count + each - 1) / each : 0;
    g_autofree Share *shares = xcalloc(share_count, sizeof *shares);
    g_autofree GThread **threads = xcalloc(share_count, sizeof *threads);
    for (size_t i = 0; i < share_count; i++) {
        size_t length = MIN(each, count - i * each);
        shares[i] = (Share){search, search->benches[i], candidates + i * each, length, length};
        threads[i] = i ? g_thread_new("reduce", test_share, &shares[i]) : NULL;
    }
    size_t first = count;
    for (size_t i = 0; i < share_count; i++) {
        if (threads[i]) g_thread_join(threads[i]);
        if (!threads[i]) test_share(&shares[i]);
        if (shares[i].first_with_bug < shares[i].count) first = MIN(first, i * each + shares[i].first_with_bug);
    }
    return first;
}

static bool should_stop(void *user) { return interrupt_requested() || clock_seconds() > ((Search *)user)->deadline; }

static void show_progress(void *user, const Case *best, const char *pass) {
    if (!((Search *)user)->options->shows_progress || !console_is_terminal()) return;
    console_progress("reducing: %zu classes, %zu bytes (%s)", best->classes.count, case_byte_count(best), pass);
}

static double seconds_if_ended(const Outcome *outcome) {
    return outcome->ending == ENDING_TIMED_OUT || outcome->ending == ENDING_OVER_LIMIT ? 0 : outcome->seconds;
}

/* Returns false if the original does not show the fault in this venue. */
static bool prepare(Search *search, Venue venue) {
    const Suspect *original = &search->original->suspect;
    Trial trial = original->trial;
    trial.venue = venue;
    trial.interruptible = true;
    trial.timeout = 0;
    /* Only the side that ends can say how long a candidate may take. */
    bool is_known = venue == original->trial.venue || suspect_verdict(original) == VERDICT_HANG;
    g_auto(Suspect) model =
        is_known ? suspect_from(original->bench, &trial, suspect_expected(original), original->comparison.witnesses)
                 : suspect_retry(original, &trial);
    if (suspect_verdict(&model) != suspect_verdict(original) && search->original->recurrence != RECURS_SOMETIMES)
        return false;
    if (suspect_verdict(&model) != suspect_verdict(original)) {
        suspect_clear(&model);
        model = suspect_from(original->bench, &trial, suspect_expected(original), original->comparison.witnesses);
    }
    double slowest = MAX(seconds_if_ended(suspect_expected(&model)), seconds_if_ended(suspect_actual(&model)));
    model.trial.timeout = MIN(LEAST_TIMEOUT + SLOWDOWN * slowest, MAX(bench_panel(model.bench)->timeout, 2 * slowest));
    suspect_replace(&search->model, &model);
    return true;
}

static ReduceResult run_reducer(Search *search) {
    const Suspect *model = &search->model;
    Verdict verdict = suspect_verdict(model);
    bool cheap = verdict == VERDICT_DIFFER && model->trial.venue == VENUE_SHARED && !model->subject->isolated &&
                 suspect_expected(model)->seconds + suspect_actual(model)->seconds < CHEAP_RUN_SECONDS;
    Suspect probed = *model;
    probed.trial.timeout = 0;
    ReduceOptions options = {.user = search,
                             .first_with_bug = first_with_bug,
                             .batch_size = search->options->jobs * (cheap ? CANDIDATES_FOR_A_RUNNER : 1),
                             .should_stop = should_stop,
                             .improved = show_progress,
                             .prober = suspect_prober(&probed),
                             .hangs = verdict == VERDICT_HANG,
                             .entry_class = model->trial.main_class};
    return reduce_case(model->trial.classes, &options);
}

/* Takes over `classes` if it returns true. */
static bool adopt(Reduction *reduction, Search *search, Case *classes) {
    Trial trial = reduction->suspect.trial;
    trial.classes = classes;
    /* The original's evidence stands in for a first run, so that a hang is given its time at once. */
    g_auto(Suspect) reduced = suspect_from(reduction->suspect.bench, &trial, suspect_expected(&search->model),
                                           search->model.comparison.witnesses);
    if (reduction->recurrence == RECURS_IN_A_RUNNER) {
        g_auto(Suspect) again = suspect_retry(&reduced, &trial);
        suspect_replace(&reduced, &again);
        confirm_exhaustion(&reduced);
    } else {
        Recurrence recurrence = confirm(&reduced);
        if (recurrence > RECURS_SOMETIMES) return false;
        reduction->recurrence = MAX(reduction->recurrence, recurrence);
    }
    if (suspect_verdict(&reduced) != reduction->diagnosis.judgement.verdict) return false;
    Suspect probed = reduced;
    probed.trial.venue = search->model.trial.venue;
    g_auto(Diagnosis) diagnosis = diagnose(&probed);
    if (!verdict_is_fault(diagnosis.judgement.verdict)) return false;
    if (reduction->diagnosis.names_cause && !g_str_equal(diagnosis.key, reduction->diagnosis.key)) return false;
    reduction->classes = classes;
    suspect_replace(&reduction->suspect, &reduced);
    diagnosis_clear(&reduction->diagnosis);
    reduction->diagnosis = diagnosis;
    memset(&diagnosis, 0, sizeof diagnosis);
    return true;
}

static bool attempt(Reduction *reduction, Search *search, Venue venue, bool guarded) {
    if (should_stop(search) || !prepare(search, venue)) return false;
    search->guarded = guarded;
    ReduceResult result = run_reducer(search);
    Case *classes = g_memdup2(&result.best, sizeof result.best);
    reduction->candidates += result.candidates;
    if (adopt(reduction, search, classes)) {
        reduction->finished = result.finished;
        return true;
    }
    case_free(classes);
    g_free(classes);
    return false;
}

/* The fast ways come first. What they find is checked the slow way, and dropped if it has slid to another fault. */
static void search_each_way(Reduction *reduction, Search *search) {
    bool costly = reduction->diagnosis.seconds > CHEAP_DIAGNOSIS_SECONDS;
    for (Venue venue = VENUE_SHARED; venue <= reduction->suspect.trial.venue; venue++) {
        if (costly && attempt(reduction, search, venue, false)) return;
        if (attempt(reduction, search, venue, true)) return;
    }
}

void minimize(Reduction *reduction, const MinimizeOptions *options) {
    if (reduction->recurrence > RECURS_IN_A_RUNNER) return;
    double start = clock_seconds();
    Bench *own = reduction->suspect.bench;
    g_autofree Bench **benches = g_new(Bench *, options->jobs);
    for (unsigned i = 0; i < options->jobs; i++) benches[i] = i ? bench_new(bench_panel(own)) : own;
    Search search = {
        .original = reduction, .options = options, .benches = benches, .deadline = start + options->seconds};
    search_each_way(reduction, &search);
    suspect_clear(&search.model);
    for (unsigned i = 1; i < options->jobs; i++) bench_free(benches[i]);
    reduction->seconds = clock_seconds() - start;
}

void reduction_clear(Reduction *reduction) {
    suspect_clear(&reduction->suspect);
    diagnosis_clear(&reduction->diagnosis);
    if (reduction->classes) case_free(reduction->classes);
    g_free(reduction->classes);
    case_free(&reduction->fuelled);
}
