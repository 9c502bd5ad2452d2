/* One collection: marking, then sliding. Private to the heap. */
#pragma once

#include "vm/heap/allocate.h"

enum { WORD_SIZE = 8, WORDS_PER_MARK = 64 };

typedef struct {
    char *from, *to;   /* the objects that may die or move */
    char *destination; /* where the first survivor goes */
    bool everything;   /* the old objects too, and with them classes and interned strings */
    bool clears_soft_references;
    VEC(Object *) unscanned;
    VEC(Object *) references; /* whose referents were not marked when they were scanned */
} Collection;

typedef void SlotVisitor(void *collection, Object **slot);

static inline size_t word_index(const void *address) {
    return (size_t)((const char *)address - vm.heap.base) / WORD_SIZE;
}
static inline uint64_t *mark_word(const void *address) { return &vm.heap.marks[word_index(address) / WORDS_PER_MARK]; }
static inline uint64_t mark_bit(const void *address) { return UINT64_C(1) << word_index(address) % WORDS_PER_MARK; }
static inline bool is_marked(const void *address) { return *mark_word(address) & mark_bit(address); }

/* False for null, and for the return addresses that share slots with references. */
static inline bool is_collected(const Collection *collection, const void *address) {
    return (uintptr_t)address - (uintptr_t)collection->from < (uintptr_t)(collection->to - collection->from);
}

static inline bool is_dead(const Collection *collection, const Object *object) {
    return is_collected(collection, object) && !is_marked(object);
}

static inline __attribute__((always_inline)) void visit_run(Collection *collection, Object *object, ReferenceRun run,
                                                            SlotVisitor *visit) {
    Object **slot = &FIELD_AT(Object *, object, run.offset);
    for (uint32_t left = run.count; left; left--) visit(collection, slot++);
}

/* Visits every reference inside an object, but for the referent of a java.lang.ref.Reference. */
static inline __attribute__((always_inline)) void visit_fields(Collection *collection, Object *object,
                                                               SlotVisitor *visit) {
    const Class *klass = object->klass;
    for (uint32_t i = 0; i < klass->reference_run_count; i++)
        visit_run(collection, object, klass->reference_runs[i], visit);
    if (klass->shape == SHAPE_REFERENCE_ARRAY)
        visit_run(collection, object, (ReferenceRun){ARRAY_DATA_OFFSET, (uint32_t)object->length}, visit);
    else if (klass->shape == SHAPE_MIRROR)
        visit_run(collection, object, PEER(Class, object)->static_references, visit);
}

static inline bool has_referent(const Object *object) { return object->klass->shape >= SHAPE_SOFT_REFERENCE; }
static inline Object **referent_slot(Object *object) {
    return &FIELD_AT(Object *, object, vm.known.Reference_referent);
}
