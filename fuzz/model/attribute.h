/* Every attribute but Code, BootstrapMethods and a method's own tables has one form in the model: its bytes, and the
 * places in them that name a constant. So nests, records, annotations and malformed bodies need no types of their own.
 */
#pragma once

#include "fuzz/model/list.h"
#include "fuzz/model/symbol.h"

typedef struct {
    uint32_t offset; /* of the two bytes in the body that the writer fills with the pool index */
    const Symbol *symbol;
} SymbolUse;

typedef struct {
    const char *name;
    VEC(uint8_t) body;
    VEC(SymbolUse) uses; /* in order of offset */
} AttributeModel;

typedef VEC(AttributeModel) AttributeList;

/* Appends an attribute with an empty body. The pointer holds until the list next grows. */
AttributeModel *attribute_add(Arena *arena, AttributeList *list, const char *name);
/* Returns the first attribute of that name, or NULL. */
AttributeModel *attribute_find(const AttributeList *list, const char *name);
void attribute_remove(AttributeList *list, const char *name);

/* Appends a big-endian number of `size` bytes to the body. */
void attribute_put(Arena *arena, AttributeModel *attribute, uint32_t value, int size);
/* Appends a pool index to the body; NULL gives 0. */
void attribute_put_symbol(Arena *arena, AttributeModel *attribute, const Symbol *symbol);

/* Adds an attribute whose body is one constant: ConstantValue, NestHost, Signature or SourceFile. */
void attribute_add_symbol(Arena *arena, AttributeList *list, const char *name, const Symbol *symbol);
/* Adds a class to NestMembers, PermittedSubclasses or Exceptions, making the attribute where it is absent. */
void attribute_add_class(Arena *arena, AttributeList *list, const char *name, const char *class_name);
/* Adds a row to InnerClasses, likewise. `outer` and `simple_name` may be NULL. */
void attribute_add_inner_class(Arena *arena, AttributeList *list, const char *inner, const char *outer,
                               const char *simple_name, uint16_t access);
/* Adds a component to Record, likewise. */
void attribute_add_record_component(Arena *arena, AttributeList *list, const char *name, const char *descriptor);
