/* What kind of value each slot holds before each instruction: the collector's reference maps, and a trace's types.
 * It loads no class. One thread at a time may ask an analysis. */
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

/* The offset of the instruction that the return address in a slot of `frame` leads to. Slots count as in `kinds`. */
typedef uint32_t ReturnAddressReader(const void *frame, uint32_t slot);

/* As slot_kinds_at, for a frame that is running. A subroutine's callers may each keep something else in a local that it
 * leaves alone, so only the frame's return addresses tell whether that is a reference: a collector must use this form.
 */
uint32_t slot_kinds_in_frame(const SlotKinds *analysis, uint32_t offset, ReturnAddressReader *read, const void *frame,
                             uint8_t *kinds);
