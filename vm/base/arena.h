/* Memory for things that die together. A zeroed Arena is empty and ready. Allocation cannot fail. */
#pragma once

#include "vm/base/memory.h"

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    ArenaChunk *chunks;
    char *next;
    char *end;
    size_t size;        /* bytes taken from the C heap, or from the host */
    struct Arena *host; /* or NULL. It gives whatever this one has no room for, and keeps it when this one is freed. */
} Arena;

/* For an empty arena that will grow large and is never freed: lets it start in huge pages, which cost few faults. */
void arena_expect_bulk(Arena *arena);

/* Zeroed memory, aligned to 8 bytes. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc((arena), sizeof(Type) * (size_t)(count)))

void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
/* Copies `length` bytes and adds a NUL. */
char *arena_string(Arena *arena, const char *text, size_t length) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3) __attribute__((returns_nonnull));

/* Frees everything and leaves the arena empty. */
void arena_free(Arena *arena);

/* An arena that is freed at the end of the block. Room for a few names is on the stack. */
#define SCRATCH_ARENA(name)                                                                                            \
    uint64_t name##_room[SCRATCH_WORDS] = {0};                                                                         \
    __attribute__((cleanup(arena_free))) Arena name = {.next = (char *)name##_room,                                    \
                                                       .end = (char *)(name##_room + SCRATCH_WORDS)}
enum { SCRATCH_WORDS = 32 };
