/* Reads big-endian numbers from bytes that may end too soon. A read past the end gives 0 and sets `failed`. */
#pragma once

#include "vm/base/memory.h"

#include <stdbool.h>

typedef struct {
    const uint8_t *data;
    size_t at, end;
    bool failed;
} Input;

static inline bool input_skip(Input *in, size_t length) {
    in->failed |= length > in->end - in->at;
    if (!in->failed) in->at += length;
    return !in->failed;
}

static inline uint8_t take_u1(Input *in) { return input_skip(in, 1) ? in->data[in->at - 1] : 0; }
static inline uint16_t take_u2(Input *in) { return input_skip(in, 2) ? read_u2(in->data + in->at - 2) : 0; }
static inline uint32_t take_u4(Input *in) { return input_skip(in, 4) ? read_u4(in->data + in->at - 4) : 0; }

/* Whether everything was read, and no more. */
static inline bool input_is_spent(const Input *in) { return !in->failed && in->at == in->end; }
