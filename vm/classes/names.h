/* Classes and members as Java programs and error messages spell them. The text lives in the arena. */
#pragma once

#include "vm/classes/class.h"

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* An internal name with dots for slashes, and the reverse. */
char *dotted_name(Arena *arena, const char *name);
char *slashed_name(Arena *arena, const char *name);

/* As Class.getName: java.lang.String, [I, Foo/0x0001. */
const char *class_name(Arena *arena, const Class *klass);

/* A field descriptor as source code has it: int[], java.lang.String. */
const char *type_name(Arena *arena, const char *descriptor);

/* `int java.lang.String.indexOf(int, int)`. `owner` may be NULL. */
const char *method_signature(Arena *arena, const Class *owner, const char *name, const char *descriptor);
const char *method_name(Arena *arena, const Method *method);

/* `'app'`, `'bootstrap'`, `MyLoader @1b6d3586`. */
const char *loader_name(Arena *arena, const Loader *loader);

/* `A and B are in unnamed module of loader 'app'`, or a clause for each where they differ. */
const char *class_locations(Arena *arena, const Class *a, const Class *b);
