/* The members of the JDK that generated and mutated cases may name. Whatever their arguments, they give the same result
 * on every JVM, show no identity hash and no bits of a NaN, and change nothing but their arguments.
 * The generator names a few more for its own class loaders and finalizers, and for exact results of Math. */
#pragma once

#include "vm/classfile/opcodes.h"

#define ATOMIC_PACKAGE "java/util/concurrent/atomic/"
#define CHARSET "Ljava/nio/charset/Charset;"
#define HANDLE_CLASS "java/lang/invoke/MethodHandle"
#define HANDLE "L" HANDLE_CLASS ";"
#define METHOD_TYPE "Ljava/lang/invoke/MethodType;"
#define CALL_SITE "Ljava/lang/invoke/CallSite;"
/* The first two parameters of every bootstrap method. */
#define LOOKUP_AND_NAME "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;"
#define LAMBDA_BOOTSTRAP "(" LOOKUP_AND_NAME METHOD_TYPE METHOD_TYPE HANDLE METHOD_TYPE ")" CALL_SITE
#define CONCAT_BOOTSTRAP "(" LOOKUP_AND_NAME METHOD_TYPE ")" CALL_SITE

typedef struct {
    Opcode opcode; /* the instruction that uses it */
    const char *owner, *name, *descriptor;
    const char *arguments; /* how the generator calls it; see library.def */
} LibraryMember;

extern const LibraryMember library_members[];
extern const size_t library_member_count;
