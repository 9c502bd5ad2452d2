/* Constant pool entries by meaning instead of by index (JVMS 4.4). A symbol never changes, so models share them freely.
 * Strings are modified UTF-8, are borrowed, and are not checked: a symbol may be as illegal as its maker wants. */
#pragma once

#include "vm/classfile/classfile.h"

typedef struct Symbol Symbol;

struct Symbol {
    ConstantTag tag;
    ReferenceKind kind; /* MethodHandle */
    /* Integer, Float (both in the low half), Long, Double. Dynamic: tells apart constants that are otherwise equal, so
     * that each is resolved by itself. */
    uint64_t bits;
    /* Utf8, Class, String, MethodType, Module, Package: the text. Field and method references: the class's name. */
    const char *text;
    const char *name, *descriptor;  /* references, NameAndType, Dynamic, InvokeDynamic */
    const Symbol *target;           /* MethodHandle: the member. Dynamic, InvokeDynamic: the bootstrap handle. */
    const Symbol *const *arguments; /* the bootstrap method's static arguments */
    size_t argument_count;
};

const Symbol *symbol_int(Arena *arena, int32_t value);
const Symbol *symbol_long(Arena *arena, int64_t value);
/* An Integer, Float, Long or Double by its bits, which keeps a NaN's payload. */
const Symbol *symbol_number(Arena *arena, ConstantTag tag, uint64_t bits);
/* A Utf8, Class, String, MethodType, Module or Package. */
const Symbol *symbol_text(Arena *arena, ConstantTag tag, const char *text);
const Symbol *symbol_class(Arena *arena, const char *name);
/* A Fieldref, Methodref or InterfaceMethodref; or a NameAndType, with no owner. */
const Symbol *symbol_member(Arena *arena, ConstantTag tag, const char *owner, const char *name, const char *descriptor);
const Symbol *symbol_handle(Arena *arena, ReferenceKind kind, const Symbol *member);
/* A Dynamic or InvokeDynamic. The array of arguments is copied. Equal symbols share one pool entry. */
const Symbol *symbol_dynamic(Arena *arena, ConstantTag tag, const char *name, const char *descriptor,
                             const Symbol *bootstrap, const Symbol *const *arguments, size_t argument_count);

/* The field descriptor of the value that ldc pushes for the symbol, or NULL if it is not loadable (JVMS 4.4). */
const char *symbol_value_type(const Symbol *symbol);

/* Whether the text has the shape of a descriptor, so that descriptor.h can walk it. Its class names are not judged. */
bool is_field_descriptor(const char *text);
bool is_method_descriptor(const char *text);

/* Whether an entry takes two places in the pool. */
static inline bool tag_is_wide(ConstantTag tag) { return tag == CONSTANT_Long || tag == CONSTANT_Double; }
static inline bool tag_is_member(ConstantTag tag) {
    return tag >= CONSTANT_Fieldref && tag <= CONSTANT_InterfaceMethodref;
}
