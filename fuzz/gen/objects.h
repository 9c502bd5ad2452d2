/* Objects and fields. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A new object or a constant of a type that is no array, or of a subtype. */
void push_new_object(Body *body, const Type *type);
/* Makes the reference on the stack a dependable one. */
void replace_null(Body *body, const Type *type);
/* Text from a small alphabet, so that searches and comparisons find something. */
const char *pick_text(Program *program);

/* A hard number of a primitive type, or a string. */
const Symbol *pick_constant(Program *program, const Type *type);

/* An old or a new field of the family. */
const Field *pick_field(Program *program, const Type *type, bool is_static);
void emit_field_access(Body *body, const Field *field, bool writes);
