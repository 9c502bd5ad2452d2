#include "vm/heap/mark.h"

#include "vm/heap/roots.h"
#include "vm/interp/backtrace.h"

static inline void mark(Collection *collection, Object *object) {
    if (!is_dead(collection, object)) return;
    *mark_word(object) |= mark_bit(object);
    __builtin_prefetch(object);
    VEC_PUSH(collection->unscanned, object);
}

static inline void mark_slot(void *collection, Object **slot) { mark(collection, *slot); }

static void mark_class(void *collection, Class *klass) {
    if (klass) mark(collection, klass->mirror);
}

/* With every word marked, an object's new place follows from counting the marks before it. */
static inline void mark_extent(const Object *object, size_t size) {
    const char *last = (const char *)object + size - WORD_SIZE;
    uint64_t *word = mark_word(object), *last_word = mark_word(last);
    uint64_t bits = ~(mark_bit(object) - 1);
    for (; word < last_word; word++, bits = UINT64_MAX) *word |= bits;
    *word |= bits & (mark_bit(last) | (mark_bit(last) - 1));
}

/* A class needs nothing else: whatever it has resolved is recorded in its loader, which its mirror refers to. */
static void scan_class(Collection *collection, Class *klass) {
    visit_class_objects(collection, klass, mark_slot);
    mark_class(collection, klass->array_class);
    mark_class(collection, klass->nest_host);
}

static void scan_loader(Collection *collection, Loader *loader) {
    MAP_FOREACH (entry, loader->classes) mark_class(collection, entry->value);
    VEC_FOREACH (klass, loader->strong_hidden_classes) mark_class(collection, *klass);
    visit_loader_objects(collection, loader, mark_slot);
}

static void scan_metadata(Collection *collection, Object *object) {
    mark(collection, object->klass->mirror);
    Shape shape = object->klass->shape;
    if (shape == SHAPE_MIRROR) scan_class(collection, PEER(Class, object));
    if (shape == SHAPE_LOADER && PEER(Loader, object)) scan_loader(collection, PEER(Loader, object));
    if (shape == SHAPE_BACKTRACE)
        for (int32_t i = 0; i < object->length; i++) mark_class(collection, backtrace_entry(object, i).method->owner);
}

static void scan_referent(Collection *collection, Object *reference) {
    Object *referent = *referent_slot(reference);
    if (!is_dead(collection, referent)) return;
    Shape shape = reference->klass->shape;
    bool awaits_finalizer = shape == SHAPE_FINAL_REFERENCE && get_ref(reference, vm.known.Reference_next);
    if (awaits_finalizer || (shape == SHAPE_SOFT_REFERENCE && !collection->clears_soft_references))
        mark(collection, referent);
    else
        VEC_PUSH(collection->references, reference);
}

static void scan_marked(Collection *collection) {
    while (collection->unscanned.count) {
        Object *object = VEC_POP(collection->unscanned);
        mark_extent(object, object_size(object));
        visit_fields(collection, object, mark_slot);
        if (UNLIKELY(has_referent(object))) scan_referent(collection, object);
        if (collection->everything) scan_metadata(collection, object);
    }
}

/* Makes pending the references of these shapes whose referents are dead. A final reference keeps its referent, which
 * comes back to life; the others lose theirs. */
static void notify_references(Collection *collection, Shape strongest, Shape weakest) {
    size_t left = 0;
    VEC_FOREACH (item, collection->references) {
        Object *reference = *item;
        Shape shape = reference->klass->shape;
        if (!is_dead(collection, *referent_slot(reference))) continue;
        if (shape < strongest || shape > weakest) {
            collection->references.items[left++] = reference;
            continue;
        }
        FIELD_AT(Object *, reference, vm.known.Reference_discovered) = vm.heap.pending_references;
        vm.heap.pending_references = reference;
        if (shape == SHAPE_FINAL_REFERENCE) {
            FIELD_AT(Object *, reference, vm.known.Reference_next) = reference;
            mark(collection, *referent_slot(reference));
        } else {
            *referent_slot(reference) = NULL;
        }
    }
    collection->references.count = left;
    scan_marked(collection);
}

static void clear_if_dead(void *collection, Object **slot) {
    if (is_dead(collection, *slot)) *slot = NULL;
}

void mark_live_objects(Collection *collection) {
    visit_roots(collection, mark_slot, mark_class);
    if (collection->everything) scan_loader(collection, &vm.classes.boot);
    VEC_FOREACH (remembered, vm.heap.remembered) mark(collection, *remembered->slot);
    scan_marked(collection);

    /* The order is that of java.lang.ref's levels of reachability. */
    notify_references(collection, SHAPE_SOFT_REFERENCE, SHAPE_WEAK_REFERENCE);
    notify_references(collection, SHAPE_FINAL_REFERENCE, SHAPE_FINAL_REFERENCE);
    notify_references(collection, SHAPE_SOFT_REFERENCE, SHAPE_PHANTOM_REFERENCE);
    visit_global_handles(collection, GLOBAL_WEAK, clear_if_dead);
}
