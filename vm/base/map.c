#include "vm/base/map.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

uint32_t hash_bytes(const void *data, size_t length) { return (uint32_t)XXH3_64bits(data, length); }

/* The entry that holds the key, or the free one where it belongs. */
static MapEntry *find_entry(const Map *map, const char *key, size_t length, uint32_t hash) {
    for (size_t index = hash;; index++) {
        MapEntry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key) return entry;
        if (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0) return entry;
    }
}

static void grow(Map *map) {
    Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.entries = xcalloc(larger.capacity, sizeof(MapEntry));
    MAP_FOREACH (entry, *map) *find_entry(&larger, entry->key, entry->length, entry->hash) = *entry;
    free(map->entries);
    *map = larger;
}

void *map_get(const Map *map, const char *key, size_t length) {
    return map->count ? find_entry(map, key, length, hash_bytes(key, length))->value : NULL;
}

void map_put(Map *map, const char *key, size_t length, void *value) {
    if (3 * map->count >= 2 * map->capacity) grow(map);
    uint32_t hash = hash_bytes(key, length);
    MapEntry *entry = find_entry(map, key, length, hash);
    if (!entry->key) map->count++;
    *entry = (MapEntry){key, value, hash, (uint32_t)length};
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
