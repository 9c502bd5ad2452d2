#include "vm/classfile/utf8.h"

#include <string.h>

static bool is_continuation(uint8_t byte) { return (byte & 0xc0) == 0x80; }

static size_t unit_size(uint16_t unit) { return unit != 0 && unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3; }

uint16_t utf8_next(const char **text, const char *end) {
    const uint8_t *at = (const uint8_t *)*text;
    ptrdiff_t available = end - *text;
    if ((at[0] & 0xe0) == 0xc0 && available >= 2 && is_continuation(at[1])) {
        *text += 2;
        return (uint16_t)((at[0] & 0x1f) << 6 | (at[1] & 0x3f));
    }
    if ((at[0] & 0xf0) == 0xe0 && available >= 3 && is_continuation(at[1]) && is_continuation(at[2])) {
        *text += 3;
        return (uint16_t)((at[0] & 0x0f) << 12 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f));
    }
    *text += 1;
    return at[0];
}

uint32_t utf8_next_code_point(const char **text, const char *end) {
    uint32_t high = utf8_next(text, end);
    if ((high & 0xfc00) != 0xd800 || *text == end) return high;
    const char *after = *text;
    uint32_t low = utf8_next(&after, end);
    if ((low & 0xfc00) != 0xdc00) return high;
    *text = after;
    return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

/* Skips bytes from 1 to 127, which nearly all text is made of, eight at a time. */
static const char *skip_ascii(const char *at, const char *end) {
    const uint64_t ones = 0x0101010101010101;
    for (uint64_t word; end - at >= 8; at += 8) {
        memcpy(&word, at, sizeof word);
        if ((word | (word - ones)) & (ones << 7)) break;
    }
    while (at < end && unit_size((uint8_t)*at) == 1) at++;
    return at;
}

bool utf8_is_valid(Bytes text, bool allow_overlong) {
    const char *end = (const char *)text.data + text.length;
    for (const char *at = skip_ascii((const char *)text.data, end); at < end; at = skip_ascii(at, end)) {
        const char *start = at;
        uint16_t unit = utf8_next(&at, end);
        size_t size = (size_t)(at - start);
        if (size == 1 || (size != unit_size(unit) && !allow_overlong)) return false;
    }
    return true;
}

size_t utf8_decoded_length(const char *text, size_t size) {
    const char *end = text + size;
    const char *at = skip_ascii(text, end);
    size_t count = (size_t)(at - text);
    for (; at < end; count++) utf8_next(&at, end);
    return count;
}

size_t utf8_decode(const char *text, size_t size, uint16_t *units) {
    size_t count = 0;
    for (const char *end = text + size; text < end;) units[count++] = utf8_next(&text, end);
    return count;
}

size_t utf8_encoded_size(const uint16_t *units, size_t count) {
    size_t size = 0;
    for (size_t index = 0; index < count; index++) size += unit_size(units[index]);
    return size;
}

size_t utf8_encode(const uint16_t *units, size_t count, char *text) {
    static const uint8_t lead_bits[] = {[1] = 0x00, [2] = 0xc0, [3] = 0xe0};
    char *at = text;
    for (size_t index = 0; index < count; index++) {
        size_t size = unit_size(units[index]);
        size_t shift = 6 * (size - 1);
        *at++ = (char)(lead_bits[size] | units[index] >> shift);
        while (shift > 0) {
            shift -= 6;
            *at++ = (char)(0x80 | (units[index] >> shift & 0x3f));
        }
    }
    *at = '\0';
    return (size_t)(at - text);
}
