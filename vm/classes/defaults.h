/* What a class inherits from its superinterfaces (JVMS 5.4.3.3), as HotSpot settles it.
 *
 * Where interfaces with code leave a class no single default method, the class gets a stand-in: a public method that
 * throws when it is called. A class settles a signature anew only if one of its own interfaces has it, or if it finds
 * no instance method of that signature above. So, unlike in the specification, a private method can cut a class's heirs
 * off from a default method. */
#pragma once

#include "vm/classes/class.h"

/* A declared method that is neither private nor static, or NULL. */
Method *inheritable_method(const Class *klass, const char *name, const char *descriptor);

/* The first such method of the interfaces that the class itself names, or of theirs; or NULL. */
Method *own_interface_method(const Class *klass, const char *name, const char *descriptor);

/* Whether the interface itself has an instance method with code. */
bool declares_default_method(const Class *interface);

/* The non-abstract maximally specific superinterface method if there is just one, else NULL. */
Method *find_default_method(const Class *klass, const char *name, const char *descriptor);

/* Each is a default method, a stand-in or NULL. */
typedef struct {
    Method *own;     /* what the class itself has settled on */
    Method *nearest; /* that, or what its nearest superclass to settle anything has */
} Inheritance;

/* Never collects. */
Inheritance inheritance_of(const Class *klass, const char *name, const char *descriptor);

static inline bool is_stand_in(const Method *method) { return method && (method->traits & TRAIT_STAND_IN); }

/* Throws what a call of a stand-in does. */
void throw_from_stand_in(Thread *thread, const Method *stand_in);
