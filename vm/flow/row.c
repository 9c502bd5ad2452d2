#include "vm/flow/row.h"

#include <string.h>

static uint32_t pages_for(uint32_t count) { return (count + ROW_PAGE - 1) / ROW_PAGE; }

static RowPage *new_page(Arena *arena, const uint32_t *slots, uint32_t length, bool shared) {
    RowPage *page = arena_alloc(arena, sizeof *page + length * sizeof *slots);
    page->length = (uint16_t)length;
    page->shared = shared;
    memcpy(page->slots, slots, length * sizeof *slots);
    return page;
}

Row row_new(Arena *arena, uint32_t count, uint32_t capacity) {
    return (Row){ARENA_NEW(arena, uint32_t, capacity), count, ARENA_NEW(arena, RowPage *, pages_for(capacity))};
}

SavedRow row_save(Arena *arena, Row *row) {
    if (row->count == 0) return (SavedRow){0};
    SavedRow saved = {ARENA_NEW(arena, RowPage *, pages_for(row->count)), row->count};
    for (uint32_t start = 0; start < row->count; start += ROW_PAGE) {
        uint32_t length = row->count - start < ROW_PAGE ? row->count - start : ROW_PAGE;
        RowPage **origin = &row->origins[start / ROW_PAGE];
        if (!*origin || (*origin)->length < length) *origin = new_page(arena, row->slots + start, length, true);
        saved.pages[start / ROW_PAGE] = *origin;
    }
    return saved;
}

void row_restore(Row *row, const SavedRow *saved) {
    row->count = saved->count;
    for (size_t i = 0; i < pages_for(saved->count); i++) {
        RowPage *page = saved->pages[i];
        if (row->origins[i] == page) continue;
        memcpy(row->slots + i * ROW_PAGE, page->slots, page->length * sizeof *page->slots);
        page->shared = true;
        row->origins[i] = page;
    }
}

void saved_row_set(Arena *arena, SavedRow *saved, uint32_t index, uint32_t value) {
    RowPage **page = &saved->pages[index / ROW_PAGE];
    if ((*page)->shared) *page = new_page(arena, (*page)->slots, (*page)->length, false);
    (*page)->slots[index % ROW_PAGE] = value;
}
