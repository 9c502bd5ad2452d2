/* C heap allocation that cannot fail, and the end of the process when an invariant does not hold. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* A borrowed run of bytes. `data` is NULL where the thing is absent, as opposed to empty. */
typedef struct {
    const uint8_t *data;
    size_t length;
} Bytes;

/* Prints the message to standard error and aborts. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

/* As calloc, realloc and asprintf, but running out of memory is fatal. */
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *memory, size_t size) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* `alignment` is a power of two. */
static inline size_t align_up(size_t size, size_t alignment) { return (size + alignment - 1) & ~(alignment - 1); }

/* Big-endian reads, as class files store numbers. */
static inline uint16_t read_u2(const uint8_t *at) { return (uint16_t)(at[0] << 8 | at[1]); }
static inline uint32_t read_u4(const uint8_t *at) { return (uint32_t)read_u2(at) << 16 | read_u2(at + 2); }
static inline uint64_t read_u8(const uint8_t *at) { return (uint64_t)read_u4(at) << 32 | read_u4(at + 4); }
