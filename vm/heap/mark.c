#include "vm/heap/mark.h"

#include "vm/heap/roots.h"
#include "vm/interp/backtrace.h"

enum {
    LOOKAHEAD = 16,      /* objects on their way into the cache */
    NEIGHBOURHOOD = 512, /* what an object refers to was often made just before it */
    SLICE_LENGTH = 512,  /* elements of a long array that are marked at a time, which keeps the stack short */
};

/* The objects that have their first word marked and are still to be scanned. */
typedef struct {
    Span collected;
    const char *base;
    uint64_t *marks;
    Object **bottom, **top, **end;
} MarkStack;

typedef struct {
    Object **next, **end;
} Elements;

typedef struct {
    MarkStack stack; /* first, so that a Marker can be passed to mark_slot */
    const Collection *collection;
    VEC(Elements) long_arrays;
    VEC(Object *) references; /* whose referents were not marked when they were scanned */
    bool revives;             /* what is being marked was dead, and comes back to life for its finalizer */
} Marker;

__attribute__((noinline)) static Object **resize_stack(Object **bottom, size_t capacity) {
    return (Object **)xrealloc((void *)bottom, capacity * sizeof *bottom);
}

HOT void mark(MarkStack *stack, Object *object) {
    if (!span_has(stack->collected, object)) return;
    uint64_t *word = &stack->marks[block_index(stack->base, object)];
    if (*word & mark_bit(object)) return;
    *word |= mark_bit(object);
    if (UNLIKELY(stack->top == stack->end)) {
        size_t count = (size_t)(stack->top - stack->bottom);
        stack->bottom = resize_stack(stack->bottom, 2 * count);
        stack->top = stack->bottom + count;
        stack->end = stack->top + count;
    }
    *stack->top++ = object;
}

HOT void mark_slot(void *stack, Object **slot) { mark(stack, *slot); }

static void mark_class(void *stack, Class *klass) {
    if (klass) mark(stack, klass->mirror);
}

/* With every word marked, an object's new place follows from counting the marks before it. */
HOT void mark_extent(const MarkStack *stack, const Object *object, size_t size) {
    uint64_t *word = &stack->marks[block_index(stack->base, object)], bits = -mark_bit(object);
    size_t last = word_in_block(object) + size / WORD_SIZE - 1;
    for (; UNLIKELY(last >= WORDS_PER_MARK); last -= WORDS_PER_MARK, bits = UINT64_MAX) *word++ |= bits;
    *word |= bits & ((UINT64_C(2) << last) - 1);
}

/* A class needs nothing else: whatever it has resolved is recorded in its loader, which its mirror refers to. */
static void scan_class(MarkStack *stack, Class *klass) {
    visit_class_objects(stack, klass, mark_slot);
    mark_class(stack, klass->array_class);
    mark_class(stack, klass->nest_host);
}

static void scan_loader(MarkStack *stack, Loader *loader) {
    MAP_FOREACH (entry, loader->classes) mark_class(stack, entry->value);
    VEC_FOREACH (klass, loader->strong_hidden_classes) mark_class(stack, *klass);
    visit_loader_objects(stack, loader, mark_slot);
}

static void scan_metadata(MarkStack *stack, Object *object) {
    Shape shape = object->klass->shape;
    if (shape == SHAPE_MIRROR) scan_class(stack, PEER(Class, object));
    if (shape == SHAPE_LOADER && PEER(Loader, object)) scan_loader(stack, PEER(Loader, object));
    if (shape == SHAPE_BACKTRACE)
        for (int32_t i = 0; i < object->length; i++) mark_class(stack, backtrace_entry(object, i).method->owner);
}

static void scan_referent(Marker *marker, Object *reference) {
    Object *referent = *referent_slot(reference);
    if (!is_dead(marker->stack.collected, referent)) return;
    Shape shape = reference->klass->shape;
    bool awaits_finalizer = shape == SHAPE_FINAL_REFERENCE && get_ref(reference, vm.known.Reference_next);
    bool stays_soft = shape == SHAPE_SOFT_REFERENCE && !marker->collection->clears_soft_references;
    if (awaits_finalizer || stays_soft || marker->revives)
        mark(&marker->stack, referent);
    else
        VEC_PUSH(marker->references, reference);
}

__attribute__((noinline)) static void scan_unusual(Marker *marker, Object *object) {
    MarkStack *stack = &marker->stack;
    mark_extent(stack, object, object_size(object));
    visit_fields(stack, object, mark_slot);
    Object **elements = ELEMENTS(Object *, object);
    if (object->klass->shape == SHAPE_REFERENCE_ARRAY)
        VEC_PUSH(marker->long_arrays, (Elements){elements, elements + object->length});
    if (object->klass->shape == SHAPE_MIRROR)
        visit_run(stack, object, PEER(Class, object)->static_references, mark_slot);
    if (has_referent(object)) scan_referent(marker, object);
    if (marker->collection->everything) scan_metadata(stack, object);
}

/* Returns false, with nothing done, for an object that needs scan_unusual. */
HOT bool scan_usual(MarkStack *stack, Object *object) {
    const Class *klass = object->klass;
    if (LIKELY(klass->shape == SHAPE_PLAIN)) {
        mark_extent(stack, object, klass->instance_size);
        visit_fields(stack, object, mark_slot);
        return true;
    }
    bool has_elements = klass->shape == SHAPE_REFERENCE_ARRAY && object->length <= SLICE_LENGTH;
    if (!has_elements && klass->shape != SHAPE_PRIMITIVE_ARRAY) return false;
    mark_extent(stack, object, array_size(klass, (uint32_t)object->length));
    if (has_elements) visit_run(stack, object, elements_of(object), mark_slot);
    return true;
}

/* An object waits in a short queue between leaving the stack and being scanned, while it is fetched. */
static void drain_stack(Marker *marker) {
    MarkStack stack = marker->stack;
    Object *queue[LOOKAHEAD];
    const Class *last_class = vm.known.Class; /* which is never unloaded */
    for (size_t entered = 0, left = 0;;) {
        for (; entered - left < LOOKAHEAD && stack.top != stack.bottom; entered++)
            __builtin_prefetch(queue[entered % LOOKAHEAD] = *--stack.top);
        if (entered == left) break;
        Object *object = queue[left++ % LOOKAHEAD];
        __builtin_prefetch((const char *)object - NEIGHBOURHOOD);
        if (object->klass != last_class) mark(&stack, (last_class = object->klass)->mirror);
        if (LIKELY(scan_usual(&stack, object))) continue;
        marker->stack = stack;
        scan_unusual(marker, object);
        stack = marker->stack;
    }
    marker->stack = stack;
}

static void scan_marked(Marker *marker) {
    for (drain_stack(marker); marker->long_arrays.count; drain_stack(marker)) {
        Elements *rest = &VEC_LAST(marker->long_arrays);
        for (int i = 0; i < SLICE_LENGTH && rest->next < rest->end; i++) mark(&marker->stack, *rest->next++);
        if (rest->next == rest->end) marker->long_arrays.count--;
    }
}

/* Makes pending the references of these shapes whose referents are dead. A final reference keeps its referent, which
 * comes back to life; the others lose theirs. */
static void notify_references(Marker *marker, Shape strongest, Shape weakest) {
    size_t left = 0;
    VEC_FOREACH (item, marker->references) {
        Object *reference = *item;
        Shape shape = reference->klass->shape;
        if (!is_dead(marker->stack.collected, *referent_slot(reference))) continue;
        if (shape < strongest || shape > weakest) {
            marker->references.items[left++] = reference;
            continue;
        }
        FIELD_AT(Object *, reference, vm.known.Reference_discovered) = vm.heap.pending_references;
        vm.heap.pending_references = reference;
        if (shape == SHAPE_FINAL_REFERENCE) {
            FIELD_AT(Object *, reference, vm.known.Reference_next) = reference;
            mark(&marker->stack, *referent_slot(reference));
        } else {
            *referent_slot(reference) = NULL;
        }
    }
    marker->references.count = left;
    scan_marked(marker);
}

static void clear_if_dead(void *collected, Object **slot) {
    if (is_dead(*(Span *)collected, *slot)) *slot = NULL;
}

void mark_live_objects(const Collection *collection) {
    Object **bottom = resize_stack(NULL, SLICE_LENGTH);
    Marker marker = {.stack = {collection->span, vm.heap.base, vm.heap.marks, bottom, bottom, bottom + SLICE_LENGTH},
                     .collection = collection};
    MarkStack *stack = &marker.stack;
    visit_roots(stack, mark_slot, collection->everything ? mark_class : NULL);
    if (collection->everything) scan_loader(stack, &vm.classes.boot);
    VEC_FOREACH (remembered, vm.heap.remembered) mark(stack, remembered->value = *remembered->slot);
    scan_marked(&marker);

    /* The order is that of java.lang.ref's levels of reachability. As in HotSpot, a reference that only a finalizer can
     * reach keeps its referent this time. */
    notify_references(&marker, SHAPE_SOFT_REFERENCE, SHAPE_WEAK_REFERENCE);
    marker.revives = true;
    notify_references(&marker, SHAPE_FINAL_REFERENCE, SHAPE_FINAL_REFERENCE);
    notify_references(&marker, SHAPE_PHANTOM_REFERENCE, SHAPE_PHANTOM_REFERENCE);
    visit_global_handles(&stack->collected, GLOBAL_WEAK, clear_if_dead);
    free((void *)stack->bottom);
    VEC_FREE(marker.long_arrays);
    VEC_FREE(marker.references);
}
