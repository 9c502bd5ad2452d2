#include "harness/engines/mutator/exports.h"

#include "harness/engines/mutator/step.h"

#include <glib.h>

enum { MOST_TRIMS = 12, MICROSECONDS_FOR_AN_INPUT = G_USEC_PER_SEC };

struct AflMutator {
    Random random;
    Output mutant, trimmed; /* the second is the best that trimming has so far */
    const char *change;
    int64_t deadline; /* of the input in hand */
    int32_t trim_steps;
    size_t trim_number;
};

static Bytes bytes_of(const Output *output) { return (Bytes){output->items, output->count}; }

AflMutator *afl_custom_init(void *afl, unsigned seed) {
    AflMutator *self = xcalloc(1, sizeof *self);
    self->random.state = seed;
    self->deadline = INT64_MAX;
    return self;
}

/* AFL++ asks for thousands of mutants of an input in a row, which takes minutes if that is a slow one. It skips empty
 * ones. */
uint8_t afl_custom_queue_get(AflMutator *self, const uint8_t *path) {
    self->deadline = g_get_monotonic_time() + MICROSECONDS_FOR_AN_INPUT;
    return true;
}

size_t afl_custom_fuzz(AflMutator *self, uint8_t *input, size_t length, uint8_t **out, uint8_t *other,
                       size_t other_length, size_t most) {
    Bytes donor = {other, other ? other_length : 0};
    bool is_overdue = g_get_monotonic_time() > self->deadline;
    self->change = is_overdue ? NULL : step_mutate((Bytes){input, length}, donor, most, &self->random, &self->mutant);
    *out = self->change ? self->mutant.items : input;
    return self->change ? self->mutant.count : 0;
}

const char *afl_custom_describe(AflMutator *self, size_t longest) { return self->change; }

/* Makes the next candidate, and returns its step, or MOST_TRIMS if there is none. */
static int32_t prepare_trim(AflMutator *self) {
    return step_trim(bytes_of(&self->trimmed), self->trim_number, &self->mutant) ? self->trim_steps++ : MOST_TRIMS;
}

static void keep_trimmed(AflMutator *self, Bytes input) {
    self->trimmed.count = 0;
    put_bytes(&self->trimmed, input.data, input.length);
}

int32_t afl_custom_init_trim(AflMutator *self, uint8_t *input, size_t length) {
    keep_trimmed(self, (Bytes){input, length});
    self->trim_steps = 0;
    self->trim_number = 0;
    return prepare_trim(self) == 0 ? MOST_TRIMS : 0;
}

size_t afl_custom_trim(AflMutator *self, uint8_t **out) {
    *out = self->mutant.items;
    return self->mutant.count;
}

int32_t afl_custom_post_trim(AflMutator *self, uint8_t has_same_coverage) {
    if (has_same_coverage)
        keep_trimmed(self, bytes_of(&self->mutant));
    else
        self->trim_number++;
    return prepare_trim(self);
}

void afl_custom_deinit(AflMutator *self) {
    VEC_FREE(self->mutant);
    VEC_FREE(self->trimmed);
    free(self);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *input, size_t length, const uint8_t *other, size_t other_length,
                                 uint8_t *out, size_t most, unsigned seed) {
    /* libFuzzer's seeds have too few bits for a long run to make no case twice. */
    static Random random;
    static Output mutant;
    random.state += seed;
    if (!step_mutate((Bytes){input, length}, (Bytes){other, other_length}, most, &random, &mutant)) return 0;
    memcpy(out, mutant.items, mutant.count);
    return mutant.count;
}

size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t length, size_t most, unsigned seed) {
    return LLVMFuzzerCustomCrossOver(input, length, NULL, 0, input, most, seed);
}
