/* Vectors that grow inside an arena, and so need no freeing. They are declared with VEC and walked with VEC_FOREACH.
 * The macros evaluate `list` and `index` more than once, and a value must not read the list that it goes into. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/vector.h"

#include <string.h>

static inline void *list_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (LIKELY(count < *capacity)) return items;
    *capacity = count < 4 ? 4 : 2 * count;
    void *grown = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

#define LIST_MAKE_ROOM(arena, list)                                                                                    \
    ((list).items = (__typeof__((list).items))list_make_room((arena), (void *)(list).items, (list).count,              \
                                                             &(list).capacity, sizeof *(list).items))
#define LIST_PUSH(arena, list, ...) (LIST_MAKE_ROOM(arena, list), (list).items[(list).count++] = __VA_ARGS__)
#define LIST_INSERT(arena, list, index, ...)                                                                           \
    (LIST_MAKE_ROOM(arena, list),                                                                                      \
     memmove((void *)((list).items + (index) + 1), (void *)((list).items + (index)),                                   \
             ((list).count - (index)) * sizeof *(list).items),                                                         \
     (list).items[index] = __VA_ARGS__, (list).count++)
#define LIST_REMOVE(list, index)                                                                                       \
    (memmove((void *)((list).items + (index)), (void *)((list).items + (index) + 1),                                   \
             ((list).count - (index) - 1) * sizeof *(list).items),                                                     \
     (list).count--)
/* Keeps the elements for which `condition` holds, with `item` pointing at each in turn. */
#define LIST_KEEP(item, list, condition)                                                                               \
    do {                                                                                                               \
        size_t kept_ = 0;                                                                                              \
        VEC_FOREACH (item, list)                                                                                       \
            if (condition) (list).items[kept_++] = *(item);                                                            \
        (list).count = kept_;                                                                                          \
    } while (0)
/* Gives a list that was copied by assignment its own elements. */
#define LIST_UNSHARE(arena, list)                                                                                      \
    ((list).capacity = (list).count,                                                                                   \
     (list).items = (list).count ? (__typeof__((list).items))arena_copy((arena), (const void *)(list).items,           \
                                                                        (list).count * sizeof *(list).items)           \
                                 : NULL)
