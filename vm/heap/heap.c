#include "vm/heap/heap.h"

#include "vm/classes/unload.h"
#include "vm/heap/compact.h"
#include "vm/heap/mark.h"
#include "vm/heap/roots.h"
#include "vm/threads/quantum.h"

#include <sys/mman.h>

#define MEGABYTE ((size_t)1 << 20)

enum {
    ZEROING_CHUNK = 16 * 1024, /* small enough to be still in the cache when it is handed out */
    RESERVE = 64 * 1024,       /* kept back for the OutOfMemoryError itself */
    STRESS_GAP = 64 * WORD_SIZE,
    STRESS_FULL_PERIOD = 512,
    POISON = 0xdb,
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static size_t room(void) { return (size_t)(vm.heap.end - vm.heap.top); }

static void *reserve_pages(size_t size) {
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

/* A program with more live data also has more that is merely slow to die, and gives it more time to. Every
 * collection visits all roots, so deep stacks call for fewer collections. */
static void plan_next_collection(size_t wanted) {
    size_t young_size = larger(smaller(larger(heap_used_size() / 2, 4 * MEGABYTE), 32 * MEGABYTE), 4 * size_of_roots());
    size_t usable = room() > RESERVE ? room() - RESERVE : 0;
    vm.heap.next_collection = vm.heap.top + smaller(align_up(young_size + wanted, WORD_SIZE), usable);
}

/* A small heap may double before everything is collected again, and a large one grow by half. */
static void set_allowances(size_t live_metadata) {
    size_t live = heap_used_size();
    vm.heap.old_allowance = larger(live + larger(smaller(live, 128 * MEGABYTE), live / 2), 16 * MEGABYTE);
    vm.heap.metadata = 0;
    vm.heap.metadata_allowance = larger(live_metadata + live, 16 * MEGABYTE);
}

bool heap_create(size_t max_size) {
    Heap *heap = &vm.heap;
    size_t size = align_up(max_size, MEGABYTE), table_size = size / WORDS_PER_MARK + WORD_SIZE;
    heap->base = reserve_pages(size);
    heap->marks = reserve_pages(table_size);
    heap->destinations = (char **)reserve_pages(table_size);
    if (!heap->base || !heap->marks || !heap->destinations) return false;
    heap->top = heap->limit = heap->young = heap->touched = heap->base;
    heap->end = heap->base + size;
    set_allowances(0);
    plan_next_collection(0);
    return true;
}

void remember_slot(Object **slot) {
    if (is_marked((void *)slot)) return;
    *mark_word((void *)slot) |= mark_bit((void *)slot);
    VEC_PUSH(vm.heap.remembered, (RememberedSlot){.slot = slot});
}

void remember_range(Object **first, size_t count) {
    if ((char *)first >= vm.heap.young) return;
    for (Object **slot = first; slot < first + count; slot++)
        if ((char *)*slot >= vm.heap.young) remember_slot(slot);
}

/* The remembered marks of up to a word's worth of slots from `first` on, the first in the lowest bit. */
static uint64_t remembered_from(Object *const *first, size_t count) {
    const uint64_t *word = mark_word(first);
    unsigned skipped = word_in_block(first);
    uint64_t marks = word[0] >> skipped;
    if (skipped + count > WORDS_PER_MARK) marks |= word[1] << (WORDS_PER_MARK - skipped);
    return count < WORDS_PER_MARK ? marks & ((UINT64_C(1) << count) - 1) : marks;
}

void remember_copy(Object **first, Object *const *source, size_t count) {
    if ((const char *)source >= vm.heap.young) {
        remember_range(first, count);
        return;
    }
    /* Between collections, every old slot that holds a young object is marked. */
    for (size_t done = 0; done < count; done += WORDS_PER_MARK) {
        size_t part = count - done < WORDS_PER_MARK ? count - done : WORDS_PER_MARK;
        uint64_t doubtful = remembered_from(source + done, part) & ~remembered_from(first + done, part);
        for (; doubtful; doubtful &= doubtful - 1) {
            Object **slot = first + done + __builtin_ctzll(doubtful);
            if ((char *)*slot >= vm.heap.young) remember_slot(slot);
        }
    }
}

void store_metadata_ref(Object **slot, Object *value) {
    *slot = value;
    if (value && (char *)value >= vm.heap.young) VEC_PUSH(vm.heap.remembered, (RememberedSlot){.slot = slot});
}

static void set_remembered_marks(bool marked) {
    VEC_FOREACH (remembered, vm.heap.remembered) {
        const char *slot = (const char *)remembered->slot;
        if (slot >= vm.heap.base && slot < vm.heap.young)
            *mark_word(slot) = marked ? *mark_word(slot) | mark_bit(slot) : 0;
    }
}

static bool class_is_dead(void *collected, const Object *object) { return is_dead(*(Span *)collected, object); }

static void run_collection(Collection *collection) {
    Heap *heap = &vm.heap;
    char *old_top = heap->top;
    collection->span.size = (size_t)(old_top - collection->span.start);
    set_remembered_marks(false);
    if (collection->everything) heap->remembered.count = 0;
    mark_live_objects(collection);
    size_t live_metadata = collection->everything ? unload_dead_classes(class_is_dead, &collection->span) : 0;
    heap->top = heap->limit = compact_live_objects(collection);
    if (heap->stress_stride) memset(heap->top, POISON, (size_t)(old_top - heap->top));
    if (collection->everything) set_allowances(live_metadata);
    heap->collections++;
    if (heap->pending_references) wake_all(&vm.scheduler.awaiting_references);
}

static void promote_survivors(void) {
    vm.heap.young = vm.heap.top;
    vm.heap.remembered.count = 0;
    vm.heap.stress_gap = 0;
}

static void collect_young(void) {
    run_collection(&(Collection){.span.start = vm.heap.young, .destination = vm.heap.young});
    promote_survivors();
}

/* Gives back the pages that the heap will not reach again before it next collects everything. */
static void release_spare_pages(void) {
    Heap *heap = &vm.heap;
    size_t kept = align_up(heap->old_allowance + 32 * MEGABYTE, MEGABYTE),
           touched = (size_t)(heap->touched - heap->base);
    if (touched <= kept) return;
    madvise(heap->base + kept, touched - kept, MADV_DONTNEED);
    heap->touched = heap->base + kept;
}

static void collect_everything(bool clears_soft_references) {
    run_collection(&(Collection){.span.start = vm.heap.base,
                                 .destination = vm.heap.base,
                                 .everything = true,
                                 .clears_soft_references = clears_soft_references});
    promote_survivors();
    release_spare_pages();
}

void heap_collect(void) {
    if (vm.heap.pins) return;
    collect_everything(false);
    plan_next_collection(0);
}

/* A heap that is nearly all live would be collected over and over for a few more bytes, so that counts as full. */
static bool has_room(size_t size) { return room() >= size + RESERVE + heap_max_size() / 128; }

static bool make_room(Thread *thread, size_t size) {
    Heap *heap = &vm.heap;
    if (!heap->pins && size <= heap_max_size()) {
        bool everything =
            (size_t)(heap->young - heap->base) > heap->old_allowance || heap->metadata > heap->metadata_allowance;
        if (!everything) collect_young();
        if (everything || !has_room(size)) collect_everything(false);
        if (!has_room(size)) collect_everything(true);
    }
    /* On a JVM with parallel threads, those that consume, clean or finalize would have kept up with this one. */
    if (vm.scheduler.first_ready) end_quantum(thread);
    plan_next_collection(size);
    return has_room(size);
}

/* A stale pointer shows only if its object moves. So the survivors stay young, and slide by a word into a gap each
 * time. */
static void collect_for_stress(void) {
    Heap *heap = &vm.heap;
    if (heap->stress_gap) {
        heap->stress_gap -= WORD_SIZE;
        run_collection(&(Collection){.span.start = heap->young, .destination = heap->young + heap->stress_gap});
        set_remembered_marks(true);
        return;
    }
    if (heap->stress_allocations / heap->stress_stride % STRESS_FULL_PERIOD < STRESS_GAP / WORD_SIZE)
        collect_everything(false);
    else
        collect_young();
    if (has_room(STRESS_GAP)) {
        heap->stress_gap = STRESS_GAP;
        heap->limit = heap->top += STRESS_GAP;
    }
    plan_next_collection(0);
}

static void zero_up_to(char *limit) {
    Heap *heap = &vm.heap;
    char *dirty_end = limit < heap->touched ? limit : heap->touched;
    if (heap->limit < dirty_end) memset(heap->limit, 0, (size_t)(dirty_end - heap->limit));
    if (limit > heap->touched) heap->touched = limit;
    heap->limit = limit;
}

Object *heap_allocate_slowly(Thread *thread, size_t size) {
    Heap *heap = &vm.heap;
    if (heap->uses_reserve) {
        if (size > room()) return NULL;
    } else {
        if (heap->stress_stride && !heap->pins && ++heap->stress_allocations % heap->stress_stride == 0)
            collect_for_stress();
        if ((ptrdiff_t)size > heap->next_collection - heap->top && !make_room(thread, size)) return NULL;
    }
    char *memory = heap->top;
    heap->top += size;
    ptrdiff_t ahead = heap->stress_stride ? 0 : heap->next_collection - heap->top;
    zero_up_to(heap->top + (ahead > 0 ? smaller((size_t)ahead, ZEROING_CHUNK) : 0));
    return (Object *)memory;
}

void heap_charge_metadata(size_t size) {
    vm.heap.metadata += size;
    if (vm.heap.metadata > vm.heap.metadata_allowance) vm.heap.next_collection = vm.heap.limit = vm.heap.top;
}

void heap_start_stress(uint32_t stride) {
    vm.heap.stress_stride = stride;
    vm.heap.limit = vm.heap.top;
}

size_t heap_max_size(void) { return (size_t)(vm.heap.end - vm.heap.base); }
size_t heap_used_size(void) { return (size_t)(vm.heap.top - vm.heap.base); }

size_t heap_current_size(void) {
    return smaller(align_up(larger(vm.heap.old_allowance, heap_used_size()) + 4 * MEGABYTE, MEGABYTE), heap_max_size());
}
