#include "fuzz/mutate/breach/breach.h"

#include "fuzz/mutate/breach/site.h"

static const BreachTable *const tables[] = {
    &file_breaches, &pool_breaches,   &member_breaches, &attribute_breaches, &code_breaches,       &shape_breaches,
    &type_breaches, &object_breaches, &frame_breaches,  &supertype_breaches, &resolution_breaches, &selection_breaches,
};

enum { GREATEST_WEIGHT = 8 };

size_t breach_count(void) {
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) count += tables[i]->count;
    return count;
}

const Breach *breach_at(size_t index) {
    const BreachTable *const *table = tables;
    for (; index >= (*table)->count; table++) index -= (*table)->count;
    return &(*table)->rows[index];
}

const Breach *breach_pick(Random *random, uint16_t version) {
    for (size_t count = breach_count();;) {
        const Breach *breach = breach_at(random_below(random, count));
        bool suits = !version || (version >= breach->oldest && version <= breach->newest);
        if (suits && random_below(random, GREATEST_WEIGHT) < breach->weight) return breach;
    }
}

/* A check of the version is most often wrong at an end of its range. */
static uint16_t pick_version(const Breach *breach, Random *random) {
    int choice = random_below(random, 4);
    if (choice < 2) return choice ? breach->oldest : breach->newest;
    return (uint16_t)random_between(random, breach->oldest, breach->newest);
}

static bool is_of_breach(const char *name) {
    const char *slash = strrchr(name, '/');
    return strncmp(slash ? slash + 1 : name, BREACH_CLASS, strlen(BREACH_CLASS)) == 0;
}

void breach_apply(const Breach *breach, bool broken, uint16_t version, Random *random, Case *test_case) {
    Arena arena = {0};
    Site site = {.arena = &arena, .random = random, .broken = broken, .fixed_version = version != 0};
    site_open(&site, version ? version : pick_version(breach, random));
    breach->build(&site);
    LIST_KEEP(member, test_case->classes, !is_of_breach(member->name));
    site_write(&site, test_case);
    arena_free(&arena);
}
