/* A row of slots, such as the locals, and saved copies of it. A method can have 65535 locals and 20,000 branch targets,
 * so copies share the pages that they agree on, and comparing two rows skips those. */
#pragma once

#include "vm/base/arena.h"

#include <stdbool.h>

enum { ROW_PAGE = 256 };

typedef struct {
    uint16_t length;
    bool shared; /* so it must be copied before it is changed */
    uint32_t slots[];
} RowPage;

/* The row that is being worked on. */
typedef struct {
    uint32_t *slots; /* write them with row_set */
    uint32_t count;
    RowPage **origins; /* for each page, a saved one that it is known to start with, or NULL */
} Row;

typedef struct {
    RowPage **pages;
    uint32_t count;
} SavedRow;

typedef struct {
    uint32_t start, end;
} SlotRange;

#define ALL_SLOTS ((SlotRange){0, UINT32_MAX})
#define NO_SLOTS ((SlotRange){UINT32_MAX, 0})

/* A row of `count` zeros that can grow to `capacity`. */
Row row_new(Arena *arena, uint32_t count, uint32_t capacity);

static inline void row_set(Row *row, uint32_t index, uint32_t value) {
    row->slots[index] = value;
    row->origins[index / ROW_PAGE] = NULL;
}

static inline void row_push(Row *row, uint32_t value) { row_set(row, row->count++, value); }

SavedRow row_save(Arena *arena, Row *row);
void row_restore(Row *row, const SavedRow *saved);

static inline uint32_t saved_row_get(const SavedRow *saved, uint32_t index) {
    return saved->pages[index / ROW_PAGE]->slots[index % ROW_PAGE];
}

void saved_row_set(Arena *arena, SavedRow *saved, uint32_t index, uint32_t value);

/* Moves `range->start` up to the first slot where two rows of one length differ. Returns false if `range` has none. */
static inline bool row_find_difference(const Row *row, const SavedRow *saved, SlotRange *range) {
    uint32_t end = range->end < saved->count ? range->end : saved->count;
    for (uint32_t index = range->start; index < end;) {
        const RowPage *page = saved->pages[index / ROW_PAGE];
        uint32_t page_end = (index / ROW_PAGE + 1) * ROW_PAGE;
        if (page == row->origins[index / ROW_PAGE]) index = page_end;
        for (; index < page_end && index < end; index++) {
            if (row->slots[index] == page->slots[index % ROW_PAGE]) continue;
            range->start = index;
            return true;
        }
    }
    return false;
}
