/* Seeded choices that are the same on every machine. The generator is SplitMix64, which needs no set-up, so that each
 * case can have a stream of its own. C leaves the order of a call's arguments open: never draw in two of them. */
#pragma once

#include "vm/base/memory.h"

#include <assert.h>
#include <stdbool.h>

typedef struct {
    uint64_t state; /* any value is a good seed */
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* From 0 to limit - 1. `limit` is below 2^31. */
static inline int random_below(Random *random, size_t limit) {
    return (int)((random_bits(random) >> 32) * limit >> 32);
}

/* From `low` to `high`, both included. */
static inline int random_between(Random *random, int low, int high) {
    int value = low + random_below(random, (size_t)(high - low) + 1);
    assert(value >= low && value <= high);
    return value;
}

static inline bool random_percent(Random *random, int percent) { return random_below(random, 100) < percent; }

#define RANDOM_PICK(random, array) ((array)[random_below((random), COUNT_OF(array))])
/* From a vector that is not empty. */
#define RANDOM_ITEM(random, vector) ((vector).items[random_below((random), (vector).count)])
