/* The parts of the class-file language that a case may use, which --with and --without name. */
#pragma once

#include "vm/base/memory.h"

#include <stdbool.h>

typedef enum {
#define FEATURE(id, name, percent, oldest, newest, description) FEATURE_##id,
#include "fuzz/gen/features.def"
#undef FEATURE
    FEATURE_COUNT
} Feature;

typedef uint64_t FeatureSet;
#define FEATURE_BIT(feature) ((FeatureSet)1 << (feature))
#define ALL_FEATURES (FEATURE_BIT(FEATURE_COUNT) - 1)

typedef struct {
    const char *name, *description;
    double percent;          /* of the cases that may use it, the share that do */
    uint16_t oldest, newest; /* the class versions that have it */
} FeatureInfo;

extern const FeatureInfo feature_table[FEATURE_COUNT];

/* Adds the features of a comma-separated list, in any letter case, to `set`. Returns NULL, or for an unknown name a
 * one-line message that the caller frees with free(). */
char *features_parse(const char *list, FeatureSet *set);
/* The inverse, which the caller frees with g_free(). */
char *features_format(FeatureSet set);
