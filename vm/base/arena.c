#include "vm/base/arena.h"

#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

struct ArenaChunk {
    ArenaChunk *previous;
    uint32_t grade, spare_count;
    char data[];
};

enum { SMALLEST_CHUNK = 4000, LARGEST_CHUNK = 256 * 1024, HUGE_PAGE = 2 << 20, BULK = 64 * HUGE_PAGE };

/* Under AddressSanitizer a poisoned gap follows each allocation, so that an overrun is caught inside a chunk too. */
enum { GAP = __has_feature(address_sanitizer) ? 16 : 0 };

/* Most arenas are small and short-lived, and malloc is slow at the sizes of their chunks. So each pthread keeps lists
 * of spare ones, by powers of two, except where AddressSanitizer is to see each use after a free. */
enum { GRADE_COUNT = 4, MOST_SPARES = GAP ? 0 : 16 };
static pthread_key_t spares[GRADE_COUNT];

static void free_chunks(void *last) {
    for (ArenaChunk *chunk = last, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
}

__attribute__((constructor)) static void prepare_spares(void) {
    for (size_t grade = 0; grade < GRADE_COUNT; grade++)
        if (pthread_key_create(&spares[grade], free_chunks) != 0) fatal("cannot make a thread-specific key");
}

static ArenaChunk *new_chunk(size_t size) {
    uint32_t grade = 0;
    while (grade < GRADE_COUNT && size > (size_t)SMALLEST_CHUNK << grade) grade++;
    bool is_graded = grade < GRADE_COUNT && MOST_SPARES > 0;
    ArenaChunk *chunk = is_graded ? pthread_getspecific(spares[grade]) : NULL;
    if (chunk) {
        pthread_setspecific(spares[grade], chunk->previous);
        memset(chunk->data, 0, size);
        return chunk;
    }
    chunk = xcalloc(1, sizeof *chunk + (is_graded ? (size_t)SMALLEST_CHUNK << grade : size));
    chunk->grade = grade;
    return chunk;
}

static void give_back(ArenaChunk *chunk) {
    if (chunk->grade < GRADE_COUNT) {
        chunk->previous = pthread_getspecific(spares[chunk->grade]);
        chunk->spare_count = 1 + (chunk->previous ? chunk->previous->spare_count : 0);
        if (chunk->spare_count <= MOST_SPARES && pthread_setspecific(spares[chunk->grade], chunk) == 0) return;
    }
    free(chunk);
}

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = new_chunk(size);
    ASAN_POISON_MEMORY_REGION(chunk->data, size);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->size += size;
    return chunk->data;
}

/* Chunks grow with the arena. A large request gets its own, so that the current one is not abandoned. */
static char *take_from_new_chunk(Arena *arena, size_t size) {
    if (arena->host) {
        arena->size += size;
        return arena_alloc(arena->host, size - GAP);
    }
    size_t chunk_size = SMALLEST_CHUNK;
    while (2 * chunk_size <= arena->size / 4 && 2 * chunk_size <= LARGEST_CHUNK) chunk_size *= 2;
    if (size > chunk_size / 2) return add_chunk(arena, size);
    char *memory = add_chunk(arena, chunk_size);
    arena->next = memory + size;
    arena->end = memory + chunk_size;
    return memory;
}

void arena_expect_bulk(Arena *arena) {
    if (GAP) return;
    char *pages = mmap(NULL, BULK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) return;
    madvise(pages, BULK, MADV_HUGEPAGE);
    arena->next = (char *)align_up((uintptr_t)pages, HUGE_PAGE);
    arena->end = pages + BULK;
}

void *arena_alloc(Arena *arena, size_t size) {
    size_t taken = align_up(size, 8) + GAP;
    char *memory = arena->next;
    if (LIKELY(taken < (uintptr_t)arena->end - (uintptr_t)memory))
        arena->next = memory + taken;
    else
        memory = take_from_new_chunk(arena, taken);
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_alloc(arena, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        give_back(chunk);
    }
    *arena = (Arena){0};
}
