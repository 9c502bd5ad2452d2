/* The layout of Java objects and values.
 *
 * The collector moves objects. An `Object *` is good only until the next operation that "may collect": anything that
 * allocates, throws, runs Java code or gives up the turn. Across those, keep a Handle. */
#pragma once

#include "vm/base/memory.h"

#include <jni.h>
#include <stdbool.h>

typedef struct Class Class;
typedef struct Thread Thread;

typedef struct {
    Class *klass;
    uint32_t word;  /* the identity hash, or the monitor; see monitor.h */
    int32_t length; /* of an array; an instance's fields start here */
} Object;

enum { FIRST_FIELD_OFFSET = offsetof(Object, length), ARRAY_DATA_OFFSET = sizeof(Object) };

/* A local variable or an operand. A long or double lies wholly in the first of its two slots, and the upper half of an
 * int's or float's slot means nothing. */
typedef union {
    uint64_t bits;
    int32_t i;
    int64_t j;
    float f;
    double d;
    Object *ref;
} Slot;

/* The address of a slot that the collector updates, or NULL for null. It is also JNI's reference. */
typedef jobject Handle;

static inline Object *deref(Handle handle) { return handle ? *(Object **)handle : NULL; }

/* A field or an array's elements as a C lvalue. Store references with store_ref. */
#define FIELD_AT(Type, object, offset) (*(Type *)((char *)(object) + (offset)))
#define ELEMENTS(Type, array) ((Type *)((char *)(array) + ARRAY_DATA_OFFSET))

/* A Class, ClassLoader, Module or MemberName has a hidden word for the C structure that it stands for. */
enum { PEER_OFFSET = sizeof(Object) };
#define PEER(Type, object) FIELD_AT(Type *, object, PEER_OFFSET)

/* The bytes of a field or element whose descriptor starts with `letter`. */
static inline uint32_t type_size(char letter) {
    switch (letter) {
    case 'Z':
    case 'B': return 1;
    case 'C':
    case 'S': return 2;
    case 'I':
    case 'F': return 4;
    default: return 8;
    }
}

/* Reads a field or element, widening a small integer to an int. */
Slot load_value(const void *address, char letter);

/* Writes a field or element of a heap object, narrowing as putfield does. */
void store_value(void *address, char letter, Slot value);
