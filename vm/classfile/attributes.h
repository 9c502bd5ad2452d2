/* Attribute tables (JVMS 4.7), and the attributes that stand in more than one kind of place. */
#pragma once

#include "vm/classfile/parser.h"

typedef enum {
#define ATTRIBUTE(name, since, places, count, length) ATTRIBUTE_##name,
#include "vm/classfile/attributes.def"
#undef ATTRIBUTE
    ATTRIBUTE_KIND_COUNT
} AttributeKind;

typedef enum {
    IN_CLASS = 1,
    IN_STATIC_FIELD = 2,
    IN_INSTANCE_FIELD = 4,
    IN_METHOD = 8,
    IN_CODE = 16,
    IN_RECORD_COMPONENT = 32,
    IN_MEMBER = IN_STATIC_FIELD | IN_INSTANCE_FIELD | IN_METHOD,
    IN_DECLARATION = IN_CLASS | IN_MEMBER | IN_RECORD_COMPONENT,
} AttributePlace;

typedef struct {
    Bytes table;                        /* from its count on */
    uint32_t present;                   /* a bit for each AttributeKind */
    Bytes bodies[ATTRIBUTE_KIND_COUNT]; /* the last of each kind that is present; the others are not set */
} Attributes;

/* Reads a table, and checks what attributes.def says of each attribute. */
bool parse_attributes(Parser *parser, Reader *reader, AttributePlace place, Attributes *attributes);

static inline bool has_attribute(const Attributes *attributes, AttributeKind kind) {
    return attributes->present >> kind & 1;
}

static inline Bytes attribute_body(const Attributes *attributes, AttributeKind kind) {
    return has_attribute(attributes, kind) ? attributes->bodies[kind] : (Bytes){0};
}

/* ACC_SYNTHETIC if the attribute that means the same is present, or 0 (JVMS 4.7.8). */
static inline uint16_t synthetic_flag(const Attributes *attributes) {
    return has_attribute(attributes, ATTRIBUTE_Synthetic) ? ACC_SYNTHETIC : 0;
}

/* Reads the body of an attribute that is present. */
Reader attribute_reader(const Attributes *attributes, AttributeKind kind);

/* Finds the attributes of a kind that may stand several times, in a table that has been parsed. Starting from a zeroed
 * `body`, each call moves it to the next one, or returns false. */
bool next_attribute(const ClassFile *file, Bytes table, AttributeKind kind, Reader *body);

/* Reads a whole attribute that is a list of Class constants. */
bool parse_class_list(Parser *parser, Reader body, IndexList *list);

/* Gathers what reflection needs. Annotations are not checked: the class library does that when it reads them. */
const Metadata *parse_metadata(Parser *parser, const Attributes *attributes);
