#include "vm/classfile/parser.h"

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

void reject_length(Parser *parser, const Reader *reader) {
    if (reader->attribute)
        parser_reject(parser, FORMAT_RULE_attribute_length, "Wrong %s attribute length", reader->attribute);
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
    size_t length = strlen(text);
    const TextFacts *first = map_get(&parser->identities, text, length);
    if (!first) map_put(&parser->identities, text, length, facts);
    facts->identity = first ? first->identity : index;
    return facts->identity;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

const uint64_t *sort_and_find_repeat(Keys *keys) {
    if (keys->count < 2) return NULL;
    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    for (size_t index = 1; index < keys->count; index++)
        if (keys->items[index] == keys->items[index - 1]) return &keys->items[index];
    return NULL;
}

void parser_free(Parser *parser) {
    free(parser->facts);
    map_free(&parser->identities);
    VEC_FREE(parser->member_keys);
    VEC_FREE(parser->local_keys);
    VEC_FREE(parser->local_type_keys);
}
