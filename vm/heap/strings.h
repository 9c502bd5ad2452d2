/* java.lang.String, seen from C. Whatever takes a Thread may collect, and returns NULL with an exception pending. */
#pragma once

#include "vm/base/arena.h"
#include "vm/heap/object.h"

typedef struct InternedString InternedString;

struct InternedString {
    InternedString *next;
    Object *string; /* weak */
    uint32_t hash;
};

typedef struct {
    InternedString **buckets;
    size_t count, capacity;
} StringTable;

/* From modified UTF-8. NULL text gives null, with nothing thrown. */
Object *new_string(Thread *thread, const char *text);
Object *new_string_utf16(Thread *thread, const uint16_t *characters, int32_t length);
Object *new_interned_string(Thread *thread, const char *text);

/* String.intern. Never collects. */
Object *intern_string(Object *string);

int32_t string_length(const Object *string);
void string_characters(const Object *string, int32_t start, int32_t count, uint16_t *characters);

/* Modified UTF-8: on the C heap for the caller to free, or in an arena. A null string gives NULL. */
char *string_text(const Object *string);
char *text_in(Arena *arena, const Object *string);

/* Drops the strings that `survivor` maps to NULL, and updates the others. */
void sweep_strings(Object *(*survivor)(void *context, Object *object), void *context);
