/* What kind of value each slot holds before each instruction: the collector's reference maps, and a trace's types.
 * It loads no class. */
#pragma once

#include "vm/classfile/classfile.h"

typedef enum {
    SLOT_UNUSABLE, /* never set, or of different kinds on different paths */
    SLOT_INT,
    SLOT_FLOAT,
    SLOT_LONG, /* the first slot of the two */
    SLOT_DOUBLE,
    SLOT_SECOND,    /* the second slot of a long or double */
    SLOT_REFERENCE, /* null and uninitialised objects too */
    SLOT_RETURN_ADDRESS,
} SlotKind;

typedef struct SlotKinds SlotKinds;

/* Analyses a method that would pass verification. Declared stack maps play no part, so a local that they drop keeps its
 * kind until it is overwritten or paths disagree on it. */
const SlotKinds *flow_slot_kinds(Arena *arena, const ClassFile *file, const MethodInfo *method);

/* Writes the SlotKind of the max_locals locals to `kinds`, followed by those of the operand stack from its bottom, as
 * they are before the reachable instruction at `offset`. Returns the stack's depth. */
uint32_t slot_kinds_at(const SlotKinds *analysis, uint32_t offset, uint8_t *kinds);
