#include "vm/classfile/parser.h"

#include "vm/base/map.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void parser_reject(Parser *parser, FormatRule rule, const char *format, ...) {
    ClassError *error = parser->error;
    error->exception = format_rules[rule].exception;
    error->rule = format_rules[rule].name;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);

    const char *name = parser->expected_name ? parser->expected_name : parser->file->name;
    if (!name || rule == FORMAT_RULE_truncated || strcmp(error->exception, "java/lang/ClassFormatError") != 0) return;
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, " in class file %s", name);
}

void reject_length(Parser *parser, const char *attribute) {
    if (attribute)
        parser_reject(parser, FORMAT_RULE_attribute_length, "Wrong %s attribute length", attribute);
    else
        parser_reject(parser, FORMAT_RULE_truncated, "Truncated class file");
}

bool take_index_list(Parser *parser, Reader *reader, IndexList *list) {
    uint16_t count;
    if (!take_count(parser, reader, 2, &count)) return false;
    uint16_t *items = ARENA_NEW(parser->arena, uint16_t, count);
    for (uint32_t index = 0; index < count; index++) items[index] = take_u2(reader);
    *list = (IndexList){items, count};
    return true;
}

uint16_t text_identity(Parser *parser, uint16_t index) {
    TextFacts *facts = &parser->facts[index];
    if (facts->identity) return facts->identity;
    const char *text = pool_utf8(parser->file, index);
    TextFacts *bucket = &parser->facts[(uint64_t)hash_bytes(text, strlen(text)) * parser->file->constant_count >> 32];
    for (uint16_t other = bucket->bucket; other; other = parser->facts[other].next_in_bucket)
        if (strcmp(text, pool_utf8(parser->file, other)) == 0) return facts->identity = other;
    facts->next_in_bucket = bucket->bucket;
    return facts->identity = bucket->bucket = index;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Nearly all lists are so short that qsort's calls would be most of the work. */
static void sort_keys(uint64_t *keys, size_t count) {
    enum { LONGEST_SHORT_LIST = 48 };
    if (count > LONGEST_SHORT_LIST) {
        qsort(keys, count, sizeof *keys, compare_keys);
        return;
    }
    for (size_t next = 1; next < count; next++) {
        uint64_t key = keys[next];
        size_t at = next;
        for (; at > 0 && keys[at - 1] > key; at--) keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

const uint64_t *sort_and_find_repeat(Keys *keys) {
    sort_keys(keys->items, keys->count);
    for (size_t index = 1; index < keys->count; index++)
        if (keys->items[index] == keys->items[index - 1]) return &keys->items[index];
    return NULL;
}

void parser_free(Parser *parser) {
    free(parser->facts);
    VEC_FREE(parser->member_keys);
    VEC_FREE(parser->local_keys);
    VEC_FREE(parser->local_type_keys);
}
