#include "harness/campaign/engine.h"

#include "fuzz/gen/census.h"
#include "fuzz/mutate/mix.h"
#include "oracle/process/interrupt.h"

enum {
    LARGEST_BATCH = 256,
    /* Executed opcodes are counted in a sample, which is dense at first so that a short run has one too. */
    DENSELY_SAMPLED_CASES = 2048,
    DENSE_SAMPLE = 8,
    SPARSE_SAMPLE = 256,
};
/* A batch is to take about this long, so that a slow JVM does not carry the run far past its end. */
static const double BATCH_SECONDS = 0.2;

typedef struct {
    Campaign *campaign;
    const FuzzSettings *settings;
    atomic_uint_fast64_t taken; /* of this shard's cases */
} Feed;

static void take_census(Campaign *campaign, Bench *bench, const Case *valid, uint64_t weight) {
    CensusCase copy;
    if (!census_prepare(valid, &copy)) return;
    Trial trial = {.classes = &copy.classes, .depth = DEPTH_QUICK, .interruptible = true};
    g_auto(Outcome) outcome = bench_run(bench, bench_panel(bench)->oracle, &trial);
    Census census = {0};
    if (census_add(&census, &copy, outcome.text->str)) campaign_count_opcodes(campaign, census.executed, weight);
    case_free(&copy.classes);
}

static Specimen generate(const Feed *feed, Bench *bench, uint64_t number, Case *classes) {
    const FuzzSettings *settings = feed->settings;
    uint64_t seed = gen_case_seed(settings->seed, number * settings->shard_count + settings->shard);
    GenInfo info = mix_case(seed, &(MutateOptions){settings_generator(settings, seed), settings->donors}, classes);
    uint64_t stride = number < DENSELY_SAMPLED_CASES ? DENSE_SAMPLE : SPARSE_SAMPLE;
    if (number % stride == 0 && info.kind == GEN_VALID) take_census(feed->campaign, bench, classes, stride);
    return (Specimen){{.classes = classes, .depth = DEPTH_QUICK}, gen_engine.name, true, seed, info.change};
}

static void feed_bench(Bench *bench, unsigned worker, void *user) {
    Feed *feed = user;
    Case cases[LARGEST_BATCH] = {0};
    Specimen specimens[LARGEST_BATCH];
    for (size_t size = 1; campaign_goes_on(feed->campaign);) {
        double start = clock_seconds();
        uint64_t first = atomic_fetch_add(&feed->taken, size);
        if (first >= feed->settings->most_cases) return;
        size = MIN(size, feed->settings->most_cases - first);
        for (size_t i = 0; i < size; i++) specimens[i] = generate(feed, bench, first + i, &cases[i]);
        campaign_compare(feed->campaign, bench, specimens, size, NULL);
        for (size_t i = 0; i < size; i++) case_free(&cases[i]);
        double fitting = (double)size * BATCH_SECONDS / (clock_seconds() - start);
        size = (size_t)CLAMP(fitting, 1, MIN(2 * size, LARGEST_BATCH));
    }
}

static bool run_generator(Campaign *campaign, const FuzzSettings *settings, GError **error) {
    Feed feed = {.campaign = campaign, .settings = settings};
    benches_work(campaign_panel(campaign), campaign_panel(campaign)->jobs, feed_bench, &feed);
    return true;
}

const Engine gen_engine = {"gen", run_generator};
