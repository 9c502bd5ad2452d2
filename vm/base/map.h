/* A hash table from strings to pointers. A zeroed Map is empty. Keys are borrowed and must outlive the map. */
#pragma once

#include "vm/base/memory.h"

typedef struct {
    const char *key; /* NULL in a free entry */
    void *value;
    uint32_t hash;
    uint32_t length;
} MapEntry;

typedef struct {
    MapEntry *entries;
    size_t count, capacity;
} Map;

uint32_t hash_bytes(const void *data, size_t length);

/* Returns NULL for an absent key. Keys need no terminator. */
void *map_get(const Map *map, const char *key, size_t length);
/* Adds the key, or replaces its value. */
void map_put(Map *map, const char *key, size_t length, void *value);
void map_free(Map *map);

#define MAP_FOREACH(entry, map)                                                                                        \
    for (MapEntry *entry = (map).entries; (entry) && (entry) < (map).entries + (map).capacity; (entry)++)              \
        if ((entry)->key)
