#include "harness/campaign/engine.h"

#include "oracle/process/interrupt.h"

enum { LARGEST_BATCH = 256 };
/* A batch is to take about this long, so that a slow JVM does not carry the run far past its end. */
static const double BATCH_SECONDS = 0.2;

typedef struct {
    Campaign *campaign;
    const FuzzSettings *settings;
    atomic_uint_fast64_t taken; /* of this shard's cases */
} Feed;

static Specimen generate(const FuzzSettings *settings, uint64_t number, Case *classes) {
    uint64_t seed = gen_case_seed(settings->seed, number * settings->shard_count + settings->shard);
    GenOptions options = settings_generator(settings, seed);
    GenInfo info = gen_case(seed, &options, classes);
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
        for (size_t i = 0; i < size; i++) specimens[i] = generate(feed->settings, first + i, &cases[i]);
        campaign_compare(feed->campaign, bench, specimens, size, NULL);
        for (size_t i = 0; i < size; i++) case_free(&cases[i]);
        double fitting = (double)size * BATCH_SECONDS / (clock_seconds() - start);
        size = (size_t)CLAMP(fitting, 1, MIN(2 * size, LARGEST_BATCH));
    }
}

static bool run_generator(Campaign *campaign, const FuzzSettings *settings, GError **error) {
    if (settings->corpus) return fail(error, "the engine gen takes no --corpus");
    Feed feed = {campaign, settings, 0};
    benches_work(campaign_panel(campaign), campaign_panel(campaign)->jobs, feed_bench, &feed);
    return true;
}

const Engine gen_engine = {"gen", run_generator};
