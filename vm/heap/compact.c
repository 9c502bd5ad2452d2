#include "vm/heap/compact.h"

#include "vm/heap/roots.h"

static inline Object *new_address(const Collection *collection, Object *object) {
    if (!is_collected(collection, object)) return object;
    size_t live_before = (size_t)__builtin_popcountll(*mark_word(object) & (mark_bit(object) - 1));
    return (Object *)(vm.heap.base + vm.heap.destinations[word_index(object) / WORDS_PER_MARK] +
                      live_before * WORD_SIZE);
}

static inline void update_slot(void *collection, Object **slot) { *slot = new_address(collection, *slot); }

static char *plan_destinations(const Collection *collection) {
    size_t next = (size_t)(collection->destination - vm.heap.base);
    for (const uint64_t *word = mark_word(collection->from); word <= mark_word(collection->to); word++) {
        if (!*word) continue;
        vm.heap.destinations[word - vm.heap.marks] = next;
        next += (size_t)__builtin_popcountll(*word) * WORD_SIZE;
    }
    return vm.heap.base + next;
}

static Object *survivor(void *collection, Object *object) {
    return is_dead(collection, object) ? NULL : new_address(collection, object);
}

static void update_metadata(Collection *collection) {
    VEC_FOREACH (klass, vm.classes.classes) {
        update_slot(collection, &(*klass)->mirror);
        visit_class_objects(collection, *klass, update_slot);
    }
    visit_loader_objects(collection, &vm.classes.boot, update_slot);
    VEC_FOREACH (loader, vm.classes.loaders) {
        update_slot(collection, &(*loader)->object);
        visit_loader_objects(collection, *loader, update_slot);
    }
    sweep_strings(survivor, collection);
}

/* A slot may be remembered twice, so all are read before any is written. */
static void update_remembered(Collection *collection) {
    VEC_FOREACH (remembered, vm.heap.remembered) remembered->value = new_address(collection, *remembered->slot);
    VEC_FOREACH (remembered, vm.heap.remembered) *remembered->slot = remembered->value;
}

/* The first live object at or after `address`, or NULL. */
static inline Object *next_live(const Collection *collection, const char *address) {
    const uint64_t *word = mark_word(address), *last = mark_word(collection->to);
    uint64_t bits = *word & ~(mark_bit(address) - 1);
    while (!bits) {
        if (word == last) return NULL;
        bits = *++word;
    }
    size_t index = (size_t)(word - vm.heap.marks) * WORDS_PER_MARK + (size_t)__builtin_ctzll(bits);
    return (Object *)(vm.heap.base + index * WORD_SIZE);
}

/* Survivors that lie side by side move as one. */
static void slide_objects(Collection *collection) {
    char *destination = collection->destination;
    for (Object *object = next_live(collection, collection->from); object;) {
        char *start = (char *)object, *end;
        do {
            visit_fields(collection, object, update_slot);
            if (UNLIKELY(has_referent(object))) update_slot(collection, referent_slot(object));
            end = (char *)object + object_size(object);
            object = next_live(collection, end);
        } while ((char *)object == end);
        if (destination != start) memmove(destination, start, (size_t)(end - start));
        destination += end - start;
    }
}

char *compact_live_objects(Collection *collection) {
    char *end = plan_destinations(collection);
    visit_roots(collection, update_slot, NULL);
    visit_global_handles(collection, GLOBAL_WEAK, update_slot);
    if (collection->everything) update_metadata(collection);
    update_remembered(collection);
    slide_objects(collection);
    uint64_t *first = mark_word(collection->from);
    memset(first, 0, (size_t)(mark_word(collection->to) + 1 - first) * sizeof *first);
    return end;
}
