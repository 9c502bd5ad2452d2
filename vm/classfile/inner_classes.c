#include "vm/classfile/inner_classes.h"

#include "vm/classfile/flags.h"

#include <string.h>

static bool parse_entry(Parser *parser, const uint8_t *at, InnerClass *entry) {
    *entry = (InnerClass){read_u2(at), read_u2(at + 2), read_u2(at + 4), read_u2(at + 6)};
    uint16_t outer = entry->outer_class;
    if (!has_tag(parser, entry->inner_class, CONSTANT_Class) ||
        (outer && (!has_tag(parser, outer, CONSTANT_Class) || *pool_text(parser->file, outer) == '[')) ||
        (entry->inner_name && !has_tag(parser, entry->inner_name, CONSTANT_Utf8)))
        return REJECT(parser, inner_class_constants, "Invalid constant pool index in InnerClasses attribute");
    if (entry->inner_class == outer) return REJECT(parser, inner_class_is_outer, "Class is both outer and inner class");
    return check_class_flags(parser, &entry->access, true);
}

/* What the table says of the constant with the same index as this node. */
typedef struct {
    const InnerClass *named;  /* of a text's identity: the first entry for a class of that name */
    const InnerClass *first;  /* of a Class: its first entry */
    const InnerClass *second; /* of a Class: its second entry */
    const InnerClass *walk;   /* of a text's identity: the entry whose walk outwards came here first */
} Node;

static Node *node_of_name(Parser *parser, Node *nodes, uint16_t class_index) {
    return &nodes[text_identity(parser, parser->file->constants[class_index].first)];
}

/* Needs every earlier entry to have been found free of cycles, so that a walk may stop where one of theirs passed. */
static bool leads_to_cycle(Parser *parser, Node *nodes, const InnerClass *start) {
    for (const InnerClass *entry = start; entry && entry->outer_class;) {
        Node *outer = node_of_name(parser, nodes, entry->outer_class);
        if (outer->walk) return outer->walk == start;
        outer->walk = start;
        entry = outer->named;
    }
    return false;
}

/* The first entry that has either fault decides what becomes of the table. */
static bool check_consistency(Parser *parser, Node *nodes) {
    ClassFile *file = parser->file;
    const InnerClass *end = file->inner_classes + file->inner_class_count;
    for (const InnerClass *entry = file->inner_classes; entry < end; entry++) {
        Node *name = node_of_name(parser, nodes, entry->inner_class);
        if (!name->named) name->named = entry;
        Node *constant = &nodes[entry->inner_class];
        if (!constant->first)
            constant->first = entry;
        else if (!constant->second)
            constant->second = entry;
    }
    for (const InnerClass *entry = file->inner_classes; entry < end; entry++) {
        const InnerClass *again = nodes[entry->inner_class].second;
        bool has_cycle = leads_to_cycle(parser, nodes, entry);
        if (!has_cycle && !again) continue;
        file->inner_class_count = 0;
        return REQUIRE(parser, has_cycle || memcmp(entry, again, sizeof *entry) != 0, duplicate_inner_class,
                       "Duplicate entry in InnerClasses attribute");
    }
    return true;
}

bool parse_inner_classes(Parser *parser, Reader body) {
    ClassFile *file = parser->file;
    /* HotSpot goes by the count, even past the attribute's end, and compares the length only from version 49 on. */
    Reader rest = {body.at, file->bytes.data + file->bytes.length, body.attribute};
    if (!take_count(parser, &rest, 8, &file->inner_class_count)) return false;
    InnerClass *entries = ARENA_NEW(parser->arena, InnerClass, file->inner_class_count);
    file->inner_classes = entries;
    for (uint32_t index = 0; index < file->inner_class_count; index++)
        if (!parse_entry(parser, take_bytes(&rest, 8).data, &entries[index])) return false;
    if (is_trusted(parser) || !since_version(parser, 49)) return true;
    body.at = rest.at;
    if (!is_used_up(parser, &body)) return false;
    Node *nodes = xcalloc(file->constant_count, sizeof *nodes);
    bool is_consistent = check_consistency(parser, nodes);
    free(nodes);
    return is_consistent;
}
