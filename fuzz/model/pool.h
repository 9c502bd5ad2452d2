/* Lays out the constant pool and the bootstrap methods of one class, each entry once, in order of first use. */
#pragma once

#include "fuzz/model/output.h"
#include "fuzz/model/symbol.h"

/* A zeroed Pool is ready. */
typedef struct {
    VEC(uint8_t) tags;
    VEC(Constant) constants;
    VEC(struct PoolKey) keys; /* a hash table, whose count is a power of two */
    size_t key_count;
    Output bytes;      /* the entries as the class file has them */
    Output bootstraps; /* the rows of BootstrapMethods */
    uint32_t bootstrap_count;
    bool overflowed;      /* too many entries, or too long a string */
    bool bad_descriptors; /* some entry has one that descriptor.h could not walk */
} Pool;

/* Each returns the entry's index, and adds what is missing. Strings are borrowed. */
uint16_t pool_add(Pool *pool, const Symbol *symbol);
uint16_t pool_add_utf8(Pool *pool, const char *text);
/* NULL gives 0. */
uint16_t pool_add_class(Pool *pool, const char *name);

/* constant_pool_count. */
static inline uint16_t pool_count(const Pool *pool) { return pool->tags.count ? (uint16_t)pool->tags.count : 1; }

/* Empties the pool, and keeps its memory for the next class. */
void pool_clear(Pool *pool);
void pool_free(Pool *pool);
