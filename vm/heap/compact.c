#include "vm/heap/compact.h"

#include "vm/heap/roots.h"

typedef struct {
    Span collected;
    Span moving; /* what follows the survivors that are already in their places */
    char *base;
    const uint64_t *marks;
    char *const *destinations;
} Forwarding;

HOT Object *new_address(const Forwarding *forwarding, Object *object) {
    size_t block = block_index(forwarding->base, object);
    size_t live_before = (size_t)__builtin_popcountll(forwarding->marks[block] & (mark_bit(object) - 1));
    return (Object *)(forwarding->destinations[block] + live_before * WORD_SIZE);
}

HOT void update_slot(void *context, Object **slot) {
    const Forwarding *forwarding = context;
    if (span_has(forwarding->moving, *slot)) *slot = new_address(forwarding, *slot);
}

/* The first word at or after `address` whose mark is set, or with `flip` all ones, clear. Else the span's end. */
HOT char *find_mark(const Forwarding *forwarding, const char *address, uint64_t flip) {
    char *end = forwarding->collected.start + forwarding->collected.size;
    size_t block = block_index(forwarding->base, address), last = block_index(forwarding->base, end);
    uint64_t bits = (forwarding->marks[block] ^ flip) & -mark_bit(address);
    while (!bits) {
        if (block == last) return end;
        bits = forwarding->marks[++block] ^ flip;
    }
    return forwarding->base + block * BLOCK_SIZE + (size_t)__builtin_ctzll(bits) * WORD_SIZE;
}

HOT char *next_live(const Forwarding *forwarding, const char *address) { return find_mark(forwarding, address, 0); }
HOT char *next_dead(const Forwarding *forwarding, const char *from) { return find_mark(forwarding, from, UINT64_MAX); }

static char *plan_destinations(const Collection *collection) {
    char *next = collection->destination;
    const uint64_t *last = mark_word(collection->span.start + collection->span.size);
    for (const uint64_t *word = mark_word(collection->span.start); word <= last; word++) {
        if (!*word) continue;
        vm.heap.destinations[word - vm.heap.marks] = next;
        next += (size_t)__builtin_popcountll(*word) * WORD_SIZE;
    }
    return next;
}

static Object *survivor(void *forwarding, Object *object) {
    if (is_dead(((const Forwarding *)forwarding)->collected, object)) return NULL;
    update_slot(forwarding, &object);
    return object;
}

static void update_metadata(Forwarding *forwarding) {
    VEC_FOREACH (klass, vm.classes.classes) {
        update_slot(forwarding, &(*klass)->mirror);
        visit_class_objects(forwarding, *klass, update_slot);
    }
    visit_loader_objects(forwarding, &vm.classes.boot, update_slot);
    VEC_FOREACH (loader, vm.classes.loaders) {
        update_slot(forwarding, &(*loader)->object);
        visit_loader_objects(forwarding, *loader, update_slot);
    }
    sweep_strings(survivor, forwarding);
}

/* A slot may be remembered twice, so this goes by the value that marking read. */
static void update_remembered(Forwarding forwarding) {
    VEC_FOREACH (remembered, vm.heap.remembered)
        if (span_has(forwarding.moving, remembered->value))
            *remembered->slot = new_address(&forwarding, remembered->value);
}

/* Returns the object's size. */
HOT size_t update_object(Forwarding *forwarding, Object *object) {
    const Class *klass = object->klass;
    visit_fields(forwarding, object, update_slot);
    if (LIKELY(klass->shape == SHAPE_PLAIN)) return klass->instance_size;
    if (klass->shape == SHAPE_REFERENCE_ARRAY)
        visit_run(forwarding, object, elements_of(object), update_slot);
    else if (klass->shape == SHAPE_MIRROR)
        visit_run(forwarding, object, PEER(Class, object)->static_references, update_slot);
    else if (has_referent(object))
        update_slot(forwarding, referent_slot(object));
    return object_size(object);
}

/* Survivors that lie side by side move as one, in pieces that are still in the cache. */
static void slide_objects(Forwarding forwarding, char *destination) {
    enum { LONGEST_PIECE = 16 * 1024 };
    char *end = forwarding.collected.start + forwarding.collected.size;
    for (char *next = next_live(&forwarding, forwarding.collected.start); next < end;) {
        char *gap = next_dead(&forwarding, next), *after_gap = next_live(&forwarding, gap);
        __builtin_prefetch(after_gap);
        while (next < gap) {
            char *start = next, *stop = gap - next > LONGEST_PIECE ? next + LONGEST_PIECE : gap;
            while (next < stop) next += update_object(&forwarding, (Object *)next);
            if (destination != start) memmove(destination, start, (size_t)(next - start));
            destination += next - start;
        }
        next = after_gap;
    }
}

char *compact_live_objects(const Collection *collection) {
    Span span = collection->span;
    Forwarding forwarding = {span, span, vm.heap.base, vm.heap.marks, vm.heap.destinations};
    if (collection->destination == span.start) {
        forwarding.moving.start = next_dead(&forwarding, span.start);
        forwarding.moving.size -= (size_t)(forwarding.moving.start - span.start);
    }
    char *end = plan_destinations(collection);
    if (collection->everything) update_metadata(&forwarding);
    if (end != forwarding.moving.start || collection->destination != span.start) {
        visit_roots(&forwarding, update_slot, NULL);
        visit_global_handles(&forwarding, GLOBAL_WEAK, update_slot);
        update_remembered(forwarding);
        slide_objects(forwarding, collection->destination);
    }
    uint64_t *first = mark_word(span.start);
    memset(first, 0, (size_t)(mark_word(span.start + span.size) + 1 - first) * sizeof *first);
    return end;
}
