/* Reads a method's StackMapTable (JVMS 4.7.4). */
#pragma once

#include "vm/flow/engine.h"

typedef struct {
    SavedFrame frame;
    uint32_t offset;
    uint32_t local_count; /* the slots that it declares */
} DeclaredFrame;

typedef struct {
    const DeclaredFrame *frames; /* by offset */
    uint32_t count;
} StackMap;

/* Takes an engine that has just started in FLOW_CHECKING, and leaves it so. */
bool stack_map_read(Flow *flow, StackMap *map);

/* The frame at `offset`, or NULL. */
const DeclaredFrame *stack_map_find(const StackMap *map, uint32_t offset);
