/* Modified UTF-8 (JVMS 4.4.7) and UTF-16. Decoding takes any bytes: one that starts no sequence stands for the unit of
 * the same value, as it does for JNI's NewStringUTF on HotSpot. */
#pragma once

#include "vm/base/memory.h"

#include <stdbool.h>

/* Whether the bytes are modified UTF-8. Unless `allow_overlong`, each unit but zero must have its shortest form. */
bool utf8_is_valid(Bytes text, bool allow_overlong);

/* Decodes the unit at `*text`, which is before `end`, and moves past it. */
uint16_t utf8_next(const char **text, const char *end);

/* As utf8_next, but joins a surrogate pair into its code point. */
uint32_t utf8_next_code_point(const char **text, const char *end);

/* The number of UTF-16 units in `size` bytes. It is never more than `size`. */
size_t utf8_decoded_length(const char *text, size_t size);

/* Writes the units to `units`, and returns their number. */
size_t utf8_decode(const char *text, size_t size, uint16_t *units);

/* The number of bytes that the units take, without a terminator. It is never more than three for each. */
size_t utf8_encoded_size(const uint16_t *units, size_t count);

/* Writes the bytes and a NUL to `text`, and returns their number without the NUL. */
size_t utf8_encode(const uint16_t *units, size_t count, char *text);
