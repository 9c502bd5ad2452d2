/* What libjvmdiff-mutator.so offers: the custom mutator interfaces of AFL++ 4 and of libFuzzer. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

typedef struct AflMutator AflMutator;

AflMutator *afl_custom_init(void *afl, unsigned seed);
uint8_t afl_custom_queue_get(AflMutator *self, const uint8_t *path);
size_t afl_custom_fuzz(AflMutator *self, uint8_t *input, size_t length, uint8_t **out, uint8_t *other,
                       size_t other_length, size_t most);
const char *afl_custom_describe(AflMutator *self, size_t longest);
int32_t afl_custom_init_trim(AflMutator *self, uint8_t *input, size_t length);
size_t afl_custom_trim(AflMutator *self, uint8_t **out);
int32_t afl_custom_post_trim(AflMutator *self, uint8_t has_same_coverage);
void afl_custom_deinit(AflMutator *self);

size_t LLVMFuzzerCustomMutator(uint8_t *input, size_t length, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *input, size_t length, const uint8_t *other, size_t other_length,
                                 uint8_t *out, size_t most, unsigned seed);

#pragma GCC visibility pop
