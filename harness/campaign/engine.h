/* A source of cases for `jvmdiff fuzz`. The table of engines is in harness/commands/fuzz.c. */
#pragma once

#include "harness/campaign/campaign.h"
#include "harness/cli/generator_options.h"

typedef struct {
    uint64_t seed;
    uint64_t shard, shard_count; /* this run takes the case numbers that leave `shard` when divided by the count */
    uint64_t most_cases;         /* UINT64_MAX if only time bounds the run */
    GenOptions generator;
    const Case *donors; /* the classes of --corpus, if any */
    const char *out;    /* the output folder. What an engine keeps goes in its corpus/, which `merge` joins by name. */
    unsigned newest_version; /* that every JVM knows */
} FuzzSettings;

/* The options for one case, which keep to the class versions that every JVM knows. */
static inline GenOptions settings_generator(const FuzzSettings *settings, uint64_t seed) {
    GenOptions options = settings->generator;
    if (!options.class_version && settings->newest_version < NEWEST_CLASS_VERSION) {
        options.class_version = OLDEST_CLASS_VERSION + seed % (settings->newest_version + 1 - OLDEST_CLASS_VERSION);
    }
    return options;
}

typedef struct {
    const char *name;
    /* Feeds the campaign for as long as it goes on, using campaign_panel(campaign)->jobs cores. Another thread shows
     * the progress. */
    bool (*run)(Campaign *campaign, const FuzzSettings *settings, GError **error);
} Engine;

extern const Engine gen_engine;
