/* Shorthand for the programs that make classes at random. Each macro draws from `self->random`. */
#pragma once

#include "fuzz/random.h"
#include "vm/base/arena.h"

#include <string.h>

#define BELOW(limit) random_below(&self->random, limit)
#define PERCENT(percent) random_percent(&self->random, percent)
#define PICK(...) RANDOM_PICK(&self->random, ((const int[]){__VA_ARGS__}))
#define PICK_TEXT(...) RANDOM_PICK(&self->random, ((const char *const[]){__VA_ARGS__}))

static inline const char *repeated_text(Arena *arena, char letter, int count) {
    return memset(arena_alloc(arena, (size_t)count + 1), letter, (size_t)count);
}
