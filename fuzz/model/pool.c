#include "fuzz/model/pool.h"

#include <xxhash.h>

/* An entry is known by its bytes, which hold the indexes of its parts. */
typedef struct PoolKey {
    uint64_t variant;             /* beside the bytes: BOOTSTRAP_ROW, or a dynamic constant's `bits` */
    uint32_t hash, start, length; /* length is 0 in a free key */
    uint16_t index;
} PoolKey;

static const uint64_t BOOTSTRAP_ROW = UINT64_MAX;

enum { FIRST_KEY_COUNT = 256 };

static void grow_keys(Pool *pool) {
    size_t count = pool->keys.count ? 2 * pool->keys.count : FIRST_KEY_COUNT;
    PoolKey *keys = xcalloc(count, sizeof *keys);
    VEC_FOREACH (key, pool->keys) {
        if (!key->length) continue;
        size_t at = key->hash & (count - 1);
        while (keys[at].length) at = (at + 1) & (count - 1);
        keys[at] = *key;
    }
    free(pool->keys.items);
    pool->keys.items = keys;
    pool->keys.count = pool->keys.capacity = count;
}

/* Looks up the bytes just appended to `out` from `start`. If they stand there already they are taken off again;
 * otherwise they get `index`. Returns the index that they have. */
static uint16_t intern(Pool *pool, Output *out, size_t start, uint64_t variant, uint16_t index) {
    if (2 * pool->key_count >= pool->keys.count) grow_keys(pool);
    uint32_t length = (uint32_t)(out->count - start);
    uint32_t hash = (uint32_t)(XXH3_64bits(out->items + start, length) + variant);
    for (size_t at = hash;; at++) {
        PoolKey *key = &pool->keys.items[at & (pool->keys.count - 1)];
        if (!key->length) {
            *key = (PoolKey){variant, hash, (uint32_t)start, length, index};
            pool->key_count++;
            return index;
        }
        if (key->hash == hash && key->length == length && key->variant == variant &&
            memcmp(out->items + key->start, out->items + start, length) == 0) {
            out->count = start;
            return key->index;
        }
    }
}

static void push_entry(Pool *pool, ConstantTag tag, Constant constant) {
    VEC_PUSH(pool->tags, (uint8_t)tag);
    VEC_PUSH(pool->constants, constant);
}

/* Finishes the entry whose bytes begin at `start`. */
static uint16_t end_entry(Pool *pool, size_t start, uint64_t variant, Constant constant) {
    ConstantTag tag = pool->bytes.items[start];
    if (!pool->tags.count) push_entry(pool, CONSTANT_Unusable, (Constant){0});
    uint16_t index = intern(pool, &pool->bytes, start, variant, (uint16_t)pool->tags.count);
    if (pool->bytes.count == start) return index;
    push_entry(pool, tag, constant);
    if (tag_is_wide(tag)) push_entry(pool, CONSTANT_Unusable, (Constant){0});
    pool->overflowed |= pool->tags.count > UINT16_MAX;
    return index;
}

static size_t begin_entry(Pool *pool, ConstantTag tag) {
    put_u1(&pool->bytes, tag);
    return pool->bytes.count - 1;
}

uint16_t pool_add_utf8(Pool *pool, const char *text) {
    size_t length = strlen(text), start = begin_entry(pool, CONSTANT_Utf8);
    pool->overflowed |= length > UINT16_MAX;
    put_u2(&pool->bytes, (uint32_t)length);
    put_bytes(&pool->bytes, text, length);
    return end_entry(pool, start, 0, (Constant){.text = text});
}

static uint16_t add_text(Pool *pool, ConstantTag tag, const char *text) {
    uint16_t utf8 = pool_add_utf8(pool, text);
    size_t start = begin_entry(pool, tag);
    put_u2(&pool->bytes, utf8);
    return end_entry(pool, start, 0, (Constant){.first = utf8});
}

uint16_t pool_add_class(Pool *pool, const char *name) {
    if (!name) return 0;
    pool->bad_descriptors |= *name == '[' && !is_field_descriptor(name);
    return add_text(pool, CONSTANT_Class, name);
}

static uint16_t add_number(Pool *pool, ConstantTag tag, uint64_t bits) {
    size_t start = begin_entry(pool, tag);
    if (tag_is_wide(tag)) put_u4(&pool->bytes, (uint32_t)(bits >> 32));
    put_u4(&pool->bytes, (uint32_t)bits);
    return end_entry(pool, start, 0, (Constant){.bits = bits});
}

static uint16_t add_pair(Pool *pool, ConstantTag tag, uint16_t first, uint16_t second, uint64_t variant) {
    size_t start = begin_entry(pool, tag);
    if (tag == CONSTANT_MethodHandle)
        put_u1(&pool->bytes, first);
    else
        put_u2(&pool->bytes, first);
    put_u2(&pool->bytes, second);
    return end_entry(pool, start, variant, (Constant){.first = first, .second = second});
}

static uint16_t add_name_and_type(Pool *pool, const Symbol *symbol) {
    uint16_t name = pool_add_utf8(pool, symbol->name);
    return add_pair(pool, CONSTANT_NameAndType, name, pool_add_utf8(pool, symbol->descriptor), 0);
}

static uint16_t add_bootstrap(Pool *pool, const Symbol *dynamic) {
    /* The row is put together apart, since an argument may add rows of its own. */
    Output row = {0};
    put_u2(&row, pool_add(pool, dynamic->target));
    put_u2(&row, (uint32_t)dynamic->argument_count);
    for (size_t i = 0; i < dynamic->argument_count; i++) put_u2(&row, pool_add(pool, dynamic->arguments[i]));
    size_t start = pool->bootstraps.count;
    put_bytes(&pool->bootstraps, row.items, row.count);
    VEC_FREE(row);
    uint16_t index = intern(pool, &pool->bootstraps, start, BOOTSTRAP_ROW, (uint16_t)pool->bootstrap_count);
    pool->bootstrap_count += pool->bootstraps.count != start;
    return index;
}

/* A member reference or a dynamic entry, whose `owner` is its class or its bootstrap method. */
static uint16_t add_reference(Pool *pool, const Symbol *symbol, uint16_t owner) {
    size_t known = pool->tags.count;
    uint16_t index = add_pair(pool, symbol->tag, owner, add_name_and_type(pool, symbol), symbol->bits);
    if (pool->tags.count == known) return index;
    bool is_field = symbol->tag == CONSTANT_Fieldref || symbol->tag == CONSTANT_Dynamic;
    pool->bad_descriptors |= !(is_field ? is_field_descriptor : is_method_descriptor)(symbol->descriptor);
    return index;
}

uint16_t pool_add(Pool *pool, const Symbol *symbol) {
    switch (symbol->tag) {
    case CONSTANT_Utf8: return pool_add_utf8(pool, symbol->text);
    case CONSTANT_Integer:
    case CONSTANT_Float:
    case CONSTANT_Long:
    case CONSTANT_Double: return add_number(pool, symbol->tag, symbol->bits);
    case CONSTANT_Class: return pool_add_class(pool, symbol->text);
    case CONSTANT_Fieldref:
    case CONSTANT_Methodref:
    case CONSTANT_InterfaceMethodref: return add_reference(pool, symbol, pool_add_class(pool, symbol->text));
    case CONSTANT_NameAndType: return add_name_and_type(pool, symbol);
    case CONSTANT_MethodHandle: return add_pair(pool, symbol->tag, symbol->kind, pool_add(pool, symbol->target), 0);
    case CONSTANT_Dynamic:
    case CONSTANT_InvokeDynamic: return add_reference(pool, symbol, add_bootstrap(pool, symbol));
    default: return add_text(pool, symbol->tag, symbol->text);
    }
}

void pool_clear(Pool *pool) {
    /* Room for a usual class at once saves growing each of these many times. */
    VEC_RESERVE(pool->tags, FIRST_KEY_COUNT / 8);
    VEC_RESERVE(pool->constants, FIRST_KEY_COUNT / 8);
    VEC_RESERVE(pool->bytes, 2 * FIRST_KEY_COUNT);
    if (pool->keys.count) memset(pool->keys.items, 0, pool->keys.count * sizeof(PoolKey));
    pool->tags.count = pool->constants.count = pool->bytes.count = pool->bootstraps.count = pool->key_count = 0;
    pool->bootstrap_count = 0;
    pool->overflowed = pool->bad_descriptors = false;
}

void pool_free(Pool *pool) {
    VEC_FREE(pool->tags);
    VEC_FREE(pool->constants);
    VEC_FREE(pool->keys);
    VEC_FREE(pool->bytes);
    VEC_FREE(pool->bootstraps);
}
