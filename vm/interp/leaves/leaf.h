/* What leaves are written with. Private to this folder. A long or double argument takes two slots. */
#pragma once

#include "vm/heap/allocate.h"
#include "vm/interp/code.h"

#define LEAF(name) static LeafResult name(const Slot *arguments, Thread *thread)

#define DECLINED ((LeafResult){0, false})
#define NOTHING ((LeafResult){0, true})

static inline LeafResult give_integer(int64_t value) { return (LeafResult){(uint64_t)value, true}; }
static inline LeafResult give_double(double value) { return (LeafResult){(Slot){.d = value}.bits, true}; }
static inline LeafResult give_object(const Object *object) { return (LeafResult){(uintptr_t)object, true}; }

/* An allocation that found no room leaves the work to the method itself. */
static inline LeafResult give_new(const Object *object) { return (LeafResult){(uintptr_t)object, object}; }

/* Unsafe names a place by an object and a long offset. Without an object, the offset is an address. */
static inline void *unsafe_address(const Slot *place) { return (void *)(uintptr_t)(place[0].bits + place[1].bits); }

/* Runs a leaf that touches memory outside the heap. Declines, part of the way through, if that memory belongs to a
 * mapped file which has been cut short. */
LeafResult run_guarded(const Slot *arguments, Thread *thread, Leaf *leaf);

/* Defines the leaf guarded_NAME, which is NAME with that guard unless all that it touches is `in_heap`. */
#define GUARDED(name, in_heap)                                                                                         \
    LEAF(guarded_##name) { return LIKELY(in_heap) ? name(arguments, thread) : run_guarded(arguments, thread, name); }

typedef struct {
    const char *name, *descriptor; /* the descriptor's start is enough */
    Leaf *leaf;
} LeafEntry;

/* Each class's table ends with an empty entry. */
#define LEAF_CLASS(table, name) extern const LeafEntry table##_leaves[];
#include "vm/interp/leaves/classes.def"
#undef LEAF_CLASS
