/* The operand stack's depth through a method. It needs no types and no other class, and is fast. */
#pragma once

#include "vm/classfile/classfile.h"

typedef struct {
    uint16_t depth; /* slots before the instruction */
    bool reached;   /* an instruction starts here, and control can get to it */
    bool joined;    /* control arrives other than by falling through: a branch, a handler or a subroutine's return */
} DepthPoint;

typedef struct {
    const DepthPoint *points; /* one for each byte of the code */
    uint32_t deepest;         /* the most slots that reachable code has on the stack */
    bool has_subroutines;
} Depths;

/* Takes any parsed method with code. Returns false if the code is too broken for its depths to be known, which verified
 * code never is. */
bool flow_depths(Arena *arena, const ClassFile *file, const MethodInfo *method, Depths *depths);
