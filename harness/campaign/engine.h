/* A source of cases for `jvmdiff fuzz`. The table of engines is in harness/commands/fuzz.c. */
#pragma once

#include "fuzz/gen/generate.h"
#include "harness/campaign/campaign.h"

typedef struct {
    uint64_t seed;
    uint64_t shard, shard_count; /* this run takes the case numbers that leave `shard` when divided by the count */
    uint64_t most_cases;         /* UINT64_MAX if only time bounds the run */
    GenOptions generator;
    const char *corpus; /* --corpus, or NULL */
    const char *out;    /* the output folder. What an engine keeps goes in its corpus/, which `merge` joins by name. */
} FuzzSettings;

typedef struct {
    const char *name;
    /* Feeds the campaign for as long as it goes on, using campaign_panel(campaign)->jobs cores. Another thread shows
     * the progress. */
    bool (*run)(Campaign *campaign, const FuzzSettings *settings, GError **error);
} Engine;

extern const Engine gen_engine;
