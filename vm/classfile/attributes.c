#include "vm/classfile/attributes.h"

#include <string.h>

enum { ANY_LENGTH = -1, HEADER_SIZE = 6 };

typedef struct {
    const char *name;
    uint8_t since, places;
    enum { ONE, MANY } count;
    int length;
} AttributeInfo;

/* The last entry stands for every unknown name, and counts in no place. */
static const AttributeInfo infos[ATTRIBUTE_KIND_COUNT + 1] = {
#define ATTRIBUTE(name, since, places, count, length) {#name, since, places, count, length},
#include "vm/classfile/attributes.def"
#undef ATTRIBUTE
};

_Static_assert(ATTRIBUTE_KIND_COUNT <= 32, "Attributes.present has a bit for each kind");

static AttributeKind kind_named(Parser *parser, uint16_t name) {
    TextFacts *facts = &parser->facts[name];
    if (!facts->attribute) {
        const char *text = pool_utf8(parser->file, name);
        AttributeKind kind = 0;
        while (kind < ATTRIBUTE_KIND_COUNT && (*text != *infos[kind].name || strcmp(text, infos[kind].name) != 0))
            kind++;
        facts->attribute = (uint8_t)(kind + 1);
    }
    return facts->attribute - 1;
}

static bool add_attribute(Parser *parser, Attributes *attributes, AttributeKind kind, Bytes body) {
    const AttributeInfo *info = &infos[kind];
    if (info->count == ONE && has_attribute(attributes, kind))
        return REJECT(parser, duplicate_attribute, "Multiple '%s' attributes", info->name);
    attributes->present |= 1U << kind;
    attributes->bodies[kind] = body;
    if (info->length == ANY_LENGTH || body.length == (size_t)info->length) return true;
    reject_length(parser, info->name);
    return false;
}

bool parse_attributes(Parser *parser, Reader *reader, AttributePlace place, Attributes *attributes) {
    const uint8_t *start = reader->at;
    attributes->present = 0;
    uint16_t count;
    if (!take_count(parser, reader, HEADER_SIZE, &count)) return false;
    for (uint32_t index = 0; index < count; index++) {
        if (!can_read(parser, reader, HEADER_SIZE)) return false;
        uint16_t name = take_u2(reader);
        uint32_t length = take_u4(reader);
        if (!has_tag(parser, name, CONSTANT_Utf8))
            return REJECT(parser, attribute_name, "Invalid attribute name at constant pool index %u", name);
        if (!can_read(parser, reader, length)) return false;
        Bytes body = take_bytes(reader, length);
        AttributeKind kind = kind_named(parser, name);
        bool counts = (infos[kind].places & place) && since_version(parser, infos[kind].since);
        if (counts && !add_attribute(parser, attributes, kind, body)) return false;
    }
    attributes->table = (Bytes){start, (size_t)(reader->at - start)};
    return true;
}

Reader attribute_reader(const Attributes *attributes, AttributeKind kind) {
    Bytes body = attributes->bodies[kind];
    return (Reader){body.data, body.data + body.length, infos[kind].name};
}

bool next_attribute(const ClassFile *file, Bytes table, AttributeKind kind, Reader *body) {
    if (file->major_version < infos[kind].since) return false;
    Reader rest = {.at = body->end ? body->end : table.data + 2, .end = table.data + table.length};
    while (rest.at < rest.end) {
        const char *name = pool_utf8(file, take_u2(&rest));
        Bytes bytes = take_bytes(&rest, take_u4(&rest));
        if (strcmp(name, infos[kind].name) != 0) continue;
        *body = (Reader){bytes.data, rest.at, infos[kind].name};
        return true;
    }
    return false;
}

bool parse_class_list(Parser *parser, Reader body, IndexList *list) {
    if (!take_index_list(parser, &body, list) || !is_used_up(parser, &body)) return false;
    for (uint32_t index = 0; index < list->count; index++)
        if (!has_tag(parser, list->items[index], CONSTANT_Class))
            return REJECT(parser, listed_class, "Constant %u of the %s attribute is not a class", list->items[index],
                          body.attribute);
    return true;
}

/* Only the length is checked here. Reflection checks the entries (JVMS 4.7.24). */
static bool check_method_parameters(Parser *parser, Reader body) {
    if (!can_read(parser, &body, 1)) return false;
    size_t size = (size_t)take_u1(&body) * 4;
    if (!can_read(parser, &body, size)) return false;
    take_bytes(&body, size);
    return is_used_up(parser, &body);
}

static bool parse_signature(Parser *parser, Bytes body, const char **signature) {
    uint16_t index = read_u2(body.data);
    if (!has_tag(parser, index, CONSTANT_Utf8))
        return REJECT(parser, signature, "Invalid constant pool index %u in Signature attribute", index);
    *signature = pool_utf8(parser->file, index);
    return true;
}

const Metadata *parse_metadata(Parser *parser, const Attributes *attributes) {
    static const Metadata none;
    Metadata metadata = {
        .annotations = attribute_body(attributes, ATTRIBUTE_RuntimeVisibleAnnotations),
        .type_annotations = attribute_body(attributes, ATTRIBUTE_RuntimeVisibleTypeAnnotations),
        .parameter_annotations = attribute_body(attributes, ATTRIBUTE_RuntimeVisibleParameterAnnotations),
        .annotation_default = attribute_body(attributes, ATTRIBUTE_AnnotationDefault),
        .method_parameters = attribute_body(attributes, ATTRIBUTE_MethodParameters),
    };
    if (has_attribute(attributes, ATTRIBUTE_Signature) &&
        !parse_signature(parser, attributes->bodies[ATTRIBUTE_Signature], &metadata.signature))
        return NULL;
    if (metadata.method_parameters.data &&
        !check_method_parameters(parser, attribute_reader(attributes, ATTRIBUTE_MethodParameters)))
        return NULL;
    return memcmp(&metadata, &none, sizeof none) == 0 ? &none : arena_copy(parser->arena, &metadata, sizeof metadata);
}
