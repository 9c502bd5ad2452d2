/* What the flow engine may ask about classes other than the one in hand. */
#pragma once

#include "vm/classfile/classfile.h"

/* The longest chain of supertypes above a class. It is far above real use, and more than a JVM's default stack can load
 * from the bottom up, so a longer one is a StackOverflowError too. */
enum { DEEPEST_HIERARCHY = 2048 };

typedef struct Hierarchy Hierarchy;

/* A class is an opaque pointer of the provider's, and equal classes have equal pointers. Never an array class. */
struct Hierarchy {
    const void *current; /* the class in hand */
    /* Loads a class as `current` would. Returns NULL if it cannot; the provider keeps the reason. */
    const void *(*load)(Hierarchy *self, const char *name);
    const ClassFile *(*file_of)(Hierarchy *self, const void *klass);
    const void *(*super_of)(Hierarchy *self, const void *klass); /* NULL for java/lang/Object */
    /* The direct superinterface that file_of(klass)->interfaces.items[index] names. */
    const void *(*interface_of)(Hierarchy *self, const void *klass, uint32_t index);
    bool (*same_runtime_package)(Hierarchy *self, const void *a, const void *b);
};
