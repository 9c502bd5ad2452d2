/* Searches annotations (JVMS 4.7.16), which the parser has not checked. */
#include "vm/classfile/parser.h"

#include <string.h>

/* Far above what a compiler writes. The search ends at an annotation that is nested deeper. */
enum { DEEPEST_NESTING = 256 };

static bool skip(Reader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->at)) return false;
    reader->at += size;
    return true;
}

static bool skip_values(Reader *reader, bool are_named, int depth);

static bool skip_value(Reader *reader, int depth) {
    if (reader->at == reader->end) return false;
    switch (take_u1(reader)) {
    case 'e': return skip(reader, 4);
    case '@': return skip(reader, 2) && skip_values(reader, true, depth + 1);
    case '[': return skip_values(reader, false, depth + 1);
    default: return skip(reader, 2);
    }
}

/* Skips a count and that many element values: an annotation's, which have names, or an array's. */
static bool skip_values(Reader *reader, bool are_named, int depth) {
    if (depth > DEEPEST_NESTING || !skip(reader, 2)) return false;
    for (uint32_t left = read_u2(reader->at - 2); left > 0; left--)
        if (!skip(reader, are_named ? 2 : 0) || !skip_value(reader, depth)) return false;
    return true;
}

bool has_annotation(const ClassFile *file, Bytes annotations, const char *descriptor) {
    if (annotations.length < 2) return false;
    Reader reader = {.at = annotations.data, .end = annotations.data + annotations.length};
    for (uint32_t left = take_u2(&reader); left > 0 && skip(&reader, 2); left--) {
        uint16_t type = read_u2(reader.at - 2);
        if (pool_tag(file, type) == CONSTANT_Utf8 && strcmp(pool_utf8(file, type), descriptor) == 0) return true;
        if (!skip_values(&reader, true, 0)) break;
    }
    return false;
}
