/* The members of the JDK that generated and mutated cases may name. Whatever their arguments, they give the same result
 * on every JVM, show no identity hash and no bits of a NaN, and change nothing but their arguments. */
#pragma once

#include "vm/classfile/opcodes.h"

typedef struct {
    Opcode opcode; /* the instruction that uses it */
    const char *owner, *name, *descriptor;
    const char *arguments; /* how the generator calls it; see library.def */
} LibraryMember;

extern const LibraryMember library_members[];
extern const size_t library_member_count;

bool library_has_member(const char *owner, const char *name, const char *descriptor);
