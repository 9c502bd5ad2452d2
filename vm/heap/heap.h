/* The heap's state, and when it is collected.
 *
 *     base ......... young ......... top ... limit ......... end
 *       old objects     young objects    zeroed
 *
 * One sliding mark-compact algorithm collects either the young objects or all of them, and its survivors become old. */
#pragma once

#include "vm/base/vector.h"
#include "vm/heap/object.h"

typedef struct {
    Object **slot;
    Object *value; /* the collector's scratch */
} RememberedSlot;

typedef struct {
    char *top, *limit, *young, *base, *end;
    char *next_collection;               /* allocation collects when it gets here */
    char *touched;                       /* pages from here on were never written, or were given back */
    size_t old_allowance;                /* the size of the old objects beyond which all are collected */
    size_t metadata, metadata_allowance; /* bytes of class data that only collecting everything can free */
    uint64_t *marks;                     /* a bit for each word: live during a collection, remembered otherwise */
    char **destinations;                 /* for each word of `marks`, where its first live word goes */
    VEC(RememberedSlot) remembered;      /* slots outside the young objects that may point at one */
    Object *pending_references;          /* for the ReferenceHandler thread, linked through `discovered` */
    uint32_t pins;                       /* open JNI critical regions, during which nothing moves */
    uint32_t stress_stride;              /* 0, or collect at every so many allocations */
    bool uses_reserve;                   /* an OutOfMemoryError is being made */
    uint64_t stress_allocations, collections;
    size_t stress_gap; /* between the old objects and the young, used up by sliding them */
} Heap;

/* Reserves the address space. Returns false if the system refuses. */
bool heap_create(size_t max_size);

/* Zeroed memory for an object, collecting if need be. Returns NULL, with nothing thrown, if the heap is full. */
Object *heap_allocate_slowly(Thread *thread, size_t size);

/* Collects everything, and unloads dead classes. */
void heap_collect(void);

/* Counts memory of a new class towards the next collection. */
void heap_charge_metadata(size_t size);

/* From now on, collects at every `stride`th allocation and moves every young object each time. */
void heap_start_stress(uint32_t stride);

/* The figures behind Runtime.maxMemory, totalMemory and freeMemory. */
size_t heap_max_size(void);
size_t heap_current_size(void);
size_t heap_used_size(void);
