/* One collection: marking, then sliding. Private to the heap. */
#pragma once

#include "vm/heap/allocate.h"

/* For the loops that run once for each live object. They work on local copies of their state, which then stays in
 * registers across their stores. */
#define HOT static inline __attribute__((always_inline))

enum { WORD_SIZE = 8, WORDS_PER_MARK = 64, BLOCK_SIZE = WORD_SIZE * WORDS_PER_MARK };

typedef struct {
    char *start;
    size_t size;
} Span;

typedef struct {
    Span span;         /* the objects that may die or move */
    char *destination; /* where the first survivor goes */
    bool everything;   /* the old objects too, and with them classes and interned strings */
    bool clears_soft_references;
} Collection;

typedef void SlotVisitor(void *context, Object **slot);

/* False for null, and for the return addresses that share slots with references. */
HOT bool span_has(Span span, const void *address) { return (uintptr_t)address - (uintptr_t)span.start < span.size; }

/* The heap starts on a block, and each block has one entry in vm.heap.marks and vm.heap.destinations. */
HOT size_t block_index(const char *base, const void *address) {
    return (size_t)((const char *)address - base) / BLOCK_SIZE;
}
HOT unsigned word_in_block(const void *address) { return (uintptr_t)address / WORD_SIZE % WORDS_PER_MARK; }
HOT uint64_t mark_bit(const void *address) { return UINT64_C(1) << word_in_block(address); }
HOT uint64_t *mark_word(const void *address) { return &vm.heap.marks[block_index(vm.heap.base, address)]; }
HOT bool is_marked(const void *address) { return *mark_word(address) & mark_bit(address); }
HOT bool is_dead(Span collected, const Object *object) { return span_has(collected, object) && !is_marked(object); }

HOT void visit_run(void *context, Object *object, ReferenceRun run, SlotVisitor *visit) {
    Object **slot = &FIELD_AT(Object *, object, run.offset);
#pragma nounroll
    for (uint32_t left = run.count; left; left--) visit(context, slot++);
}

/* Visits the references that the object's class declares or inherits, but for a java.lang.ref.Reference's referent. */
HOT void visit_fields(void *context, Object *object, SlotVisitor *visit) {
    const ReferenceRun *run = object->klass->reference_runs;
    for (uint32_t left = object->klass->reference_run_count; left; left--) visit_run(context, object, *run++, visit);
}

HOT ReferenceRun elements_of(const Object *array) { return (ReferenceRun){ARRAY_DATA_OFFSET, (uint32_t)array->length}; }
HOT bool has_referent(const Object *object) { return object->klass->shape >= SHAPE_SOFT_REFERENCE; }
HOT Object **referent_slot(Object *object) { return &FIELD_AT(Object *, object, vm.known.Reference_referent); }
