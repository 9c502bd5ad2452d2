/* Where the parts of a class file lie (JVMS 4.1), as far as its counts and lengths can be followed. Nothing is judged.
 */
#pragma once

#include "fuzz/model/input.h"
#include "fuzz/model/list.h"
#include "vm/classfile/classfile.h"

typedef struct Part Part;

typedef struct {
    size_t count_at; /* the offset of the table's count; 0 if the file ends before it */
    VEC(Part) parts; /* those that are whole */
} PartTable;

struct Part {
    size_t start, end;
    PartTable attributes; /* of a member, or of a Code attribute */
    PartTable handlers;   /* of a Code attribute */
    bool is_code;         /* a Code attribute whose contents fill it exactly */
};

enum { ATTRIBUTE_HEADER_SIZE = 6, CODE_HEADER_SIZE = 8 };

typedef struct {
    Bytes bytes;
    PartTable constants; /* by pool index, with an empty part at 0 and after each long and double */
    size_t header_at;    /* of access_flags, this_class and super_class; 0 if the file ends before them */
    PartTable interfaces, fields, methods, attributes;
    bool complete; /* every table is whole, and nothing follows the last */
} Outline;

Outline outline_class(Arena *arena, Bytes bytes);

/* CONSTANT_Unusable for an index with no entry. */
ConstantTag outline_tag(const Outline *outline, uint32_t index);
/* The bytes of an entry after its tag. */
const uint8_t *outline_operands(const Outline *outline, uint32_t index);
/* The text of a Utf8 entry; its `data` is NULL for any other. */
Bytes outline_utf8(const Outline *outline, uint32_t index);
/* The name in a Class entry, copied to `arena`; or NULL. */
const char *outline_class_name(Arena *arena, const Outline *outline, uint32_t index);
