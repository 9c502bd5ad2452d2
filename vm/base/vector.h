/* Typed growable arrays on the C heap. A zeroed vector is empty. The macros evaluate `vector` more than once. */
#pragma once

#include "vm/base/memory.h"

#include <stdlib.h>

#define VEC(Type)                                                                                                      \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

static inline void *vector_make_room(void *items, size_t wanted, size_t *capacity, size_t item_size) {
    if (LIKELY(items && wanted <= *capacity)) return items;
    *capacity = wanted < 8 ? 8 : 2 * wanted;
    return xrealloc(items, *capacity * item_size);
}

#define VEC_RESERVE(vector, wanted)                                                                                    \
    ((vector).items = (__typeof__((vector).items))vector_make_room((void *)(vector).items, (wanted),                   \
                                                                   &(vector).capacity, sizeof *(vector).items))
/* The value must not read the vector's own count. */
#define VEC_PUSH(vector, ...) (VEC_RESERVE(vector, (vector).count + 1), (vector).items[(vector).count++] = __VA_ARGS__)
#define VEC_POP(vector) ((vector).items[--(vector).count])
#define VEC_LAST(vector) ((vector).items[(vector).count - 1])
#define VEC_FREE(vector) (free((void *)(vector).items), (vector).items = NULL, (vector).count = (vector).capacity = 0)
/* `item` points at each element in turn. The body must not grow the vector. */
#define VEC_FOREACH(item, vector)                                                                                      \
    for (__typeof__((vector).items + 0) item = (vector).items; (item) && (item) < (vector).items + (vector).count;     \
         (item)++)
