/* What the parts of the parser share. A function that returns false, or NULL, has filled in the error. */
#pragma once

#include "vm/base/vector.h"
#include "vm/classfile/classfile.h"
#include "vm/classfile/rules.h"

/* What is known of a Utf8 constant. Each fact is worked out once, as thousands of constants may share a long text. */
typedef struct {
    uint8_t legal_as;                /* a bit for each TextRole that the text has passed */
    uint8_t attribute;               /* the AttributeKind of this name plus 1, or 0 if not yet known */
    bool returns_void;               /* of a method descriptor */
    uint16_t parameter_slots;        /* of a method descriptor */
    uint16_t identity;               /* see text_identity; 0 if not yet known */
    uint16_t bucket, next_in_bucket; /* the facts of all constants double as text_identity's hash table */
} TextFacts;

typedef VEC(uint64_t) Keys;

typedef struct {
    Arena *arena;
    ClassFile *file;
    ClassError *error;
    const char *expected_name; /* or NULL */
    unsigned flags;
    uint16_t module_constant;   /* the index of a Module or Package constant, or 0 */
    uint32_t bootstraps_needed; /* one more than the highest index that the pool uses */
    TextFacts *facts;           /* by pool index */
    Keys member_keys, local_keys, local_type_keys;
} Parser;

typedef struct {
    const uint8_t *at, *end;
    const char *attribute; /* the attribute being read, or NULL for the file itself */
} Reader;

/* Records that `rule` is broken. The class's name is added to a ClassFormatError's message. */
void parser_reject(Parser *parser, FormatRule rule, const char *format, ...) PRINTF_LIKE(3, 4) __attribute__((cold));

/* Is false. */
#define REJECT(parser, rule, ...) (parser_reject((parser), FORMAT_RULE_##rule, __VA_ARGS__), false)
/* Is `condition`, and records the broken rule if that is false. */
#define REQUIRE(parser, condition, rule, ...) (LIKELY(condition) || REJECT(parser, rule, __VA_ARGS__))

static inline bool is_trusted(const Parser *parser) { return parser->flags & PARSE_TRUSTED; }
static inline bool since_version(const Parser *parser, int major) { return parser->file->major_version >= major; }
static inline bool fits_locals(const Parser *parser, const Code *code, int slots) {
    return slots <= code->max_locals || (parser->flags & PARSE_FOR_LIMITS);
}
static inline bool has_tag(const Parser *parser, uint16_t index, ConstantTag tag) {
    return pool_tag(parser->file, index) == tag;
}

/* Records that an attribute, or the file if that is NULL, is too short or too long. */
void reject_length(Parser *parser, const char *attribute) __attribute__((cold));

static inline bool can_read(Parser *parser, const Reader *reader, size_t size) {
    if (LIKELY(size <= (size_t)(reader->end - reader->at))) return true;
    reject_length(parser, reader->attribute);
    return false;
}

static inline bool is_used_up(Parser *parser, const Reader *reader) {
    if (LIKELY(reader->at == reader->end)) return true;
    reject_length(parser, reader->attribute);
    return false;
}

/* These take bytes that can_read has vouched for. */
static inline Bytes take_bytes(Reader *reader, size_t size) {
    reader->at += size;
    return (Bytes){reader->at - size, size};
}
static inline uint8_t take_u1(Reader *reader) { return *reader->at++; }
static inline uint16_t take_u2(Reader *reader) { return read_u2(take_bytes(reader, 2).data); }
static inline uint32_t take_u4(Reader *reader) { return read_u4(take_bytes(reader, 4).data); }

/* Reads a table's count, and vouches for that many entries of at least `entry_size` bytes. */
static inline bool take_count(Parser *parser, Reader *reader, size_t entry_size, uint16_t *count) {
    if (!can_read(parser, reader, 2)) return false;
    *count = take_u2(reader);
    return can_read(parser, reader, entry_size * *count);
}

/* Reads a count and that many pool indexes, which the caller checks. */
bool take_index_list(Parser *parser, Reader *reader, IndexList *list);

/* The index of one Utf8 constant that stands for all those with the same text as the one at `index`. */
uint16_t text_identity(Parser *parser, uint16_t index);

/* Sorts the keys, and returns one that stands twice, or NULL. */
const uint64_t *sort_and_find_repeat(Keys *keys);

/* Frees what the parser holds apart from its result. */
void parser_free(Parser *parser);
