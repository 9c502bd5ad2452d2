/* The least max_stack and max_locals with which HotSpot accepts a method. It needs no other class. */
#pragma once

#include "vm/classfile/classfile.h"

typedef enum {
    USED_BY_ARGUMENTS,
    USED_BY_INSTRUCTION,
    USED_BY_HANDLER,  /* its exception */
    USED_BY_FRAME,    /* of the StackMapTable, from version 51 on */
    USED_BY_VARIABLE, /* of a debug table */
} SlotUser;

typedef struct {
    uint32_t declared, needed;
    /* Where the declared limit is too small, the first thing that passes it; an instruction, if there is one. */
    struct {
        SlotUser user;
        uint32_t offset, slots;
    } excess;
} FrameLimit;

typedef struct {
    FrameLimit stack, locals;
} FrameLimits;

/* Takes a method with code, which PARSE_FOR_LIMITS may have let through. Returns false and fills `error` if the code is
 * too broken for the depth of its operand stack to be known. */
bool flow_limits(const ClassFile *file, const MethodInfo *method, FrameLimits *limits, ClassError *error);
