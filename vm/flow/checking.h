/* Verification by type checking (JVMS 4.10.1): one pass over the code, held against its stack map. */
#pragma once

#include "vm/flow/stack_map.h"

typedef struct {
    Flow flow; /* first, so that a HandlerVisitor gets back here */
    StackMap map;
} Checking;

bool checking_run(Checking *checking, Arena *arena, TypeTable *types, const ClassFile *file, const MethodInfo *method,
                  ClassError *error);
