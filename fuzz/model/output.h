/* A growing run of big-endian bytes on the C heap. A zeroed Output is empty. */
#pragma once

#include "vm/base/vector.h"

#include <string.h>

typedef VEC(uint8_t) Output;

static inline void store_u2(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void store_u4(uint8_t *at, uint32_t value) {
    store_u2(at, value >> 16);
    store_u2(at + 2, value);
}

/* Lengthens the output, and returns the new bytes for the caller to fill. */
static inline uint8_t *output_extend(Output *out, size_t length) {
    VEC_RESERVE(*out, out->count + length);
    out->count += length;
    return out->items + out->count - length;
}

static inline void put_u1(Output *out, uint32_t value) { *output_extend(out, 1) = (uint8_t)value; }
static inline void put_u2(Output *out, uint32_t value) { store_u2(output_extend(out, 2), value); }
static inline void put_u4(Output *out, uint32_t value) { store_u4(output_extend(out, 4), value); }

static inline void put_bytes(Output *out, const void *data, size_t length) {
    if (length) memcpy(output_extend(out, length), data, length);
}
