#include "fuzz/model/case.h"

#include "fuzz/model/list.h"

#include <xxhash.h>

void case_add(Case *test_case, const char *name, Bytes bytes) {
    Arena *arena = &test_case->arena;
    CaseClass added = {arena_string(arena, name, strlen(name)),
                       {arena_copy(arena, bytes.data, bytes.length), bytes.length}};
    LIST_PUSH(arena, test_case->classes, added);
}

const CaseClass *case_find(const Case *test_case, const char *name) {
    VEC_FOREACH (entry, test_case->classes)
        if (strcmp(entry->name, name) == 0) return entry;
    return NULL;
}

Case case_copy(const Case *test_case) {
    Case copy = {0};
    VEC_FOREACH (entry, test_case->classes) case_add(&copy, entry->name, entry->bytes);
    return copy;
}

size_t case_byte_count(const Case *test_case) {
    size_t count = 0;
    VEC_FOREACH (entry, test_case->classes) count += entry->bytes.length;
    return count;
}

uint64_t case_hash(const Case *test_case) {
    uint64_t hash = 0;
    VEC_FOREACH (entry, test_case->classes) {
        hash = XXH3_64bits_withSeed(entry->name, strlen(entry->name), hash);
        hash = XXH3_64bits_withSeed(entry->bytes.data, entry->bytes.length, hash);
    }
    return hash;
}

void case_free(Case *test_case) {
    Arena arena = test_case->arena;
    arena_free(&arena);
    *test_case = (Case){0};
}
