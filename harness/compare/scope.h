/* The code of a case that can have caused one difference. */
#pragma once

#include "harness/compare/verdict.h"
#include "vm/classfile/classfile.h"
#include "vm/classfile/opcodes.h"

typedef enum {
    SCOPE_PROGRAM,     /* all of the case, as a line of output may come from anywhere */
    SCOPE_STEP,        /* what a driver's step can run by the names in the code, and the classes' initialisers */
    SCOPE_INSTRUCTION, /* the first diverging one */
} Extent;

typedef struct {
    const ClassFile *file;
    const MethodInfo *method;
} CaseMethod;

/* A use of a field or method, by an instruction or by a method handle that acts as one. */
typedef struct {
    const ClassFile *from;
    Opcode opcode;
    const char *owner, *name, *descriptor;
} Use;

typedef struct {
    const Case *classes;
    Extent extent;
    const char *step_class;  /* of SCOPE_STEP */
    VEC(CaseMethod) all;     /* of each class that parses, in the scope or not */
    VEC(CaseMethod) methods; /* those with code in the scope */
    VEC(Use) uses;
    VEC(CaseMethod) bootstraps; /* the case's own, of the dynamic constants that are loaded */
    GHashTable *receivers;      /* the names of the classes whose objects a call may get */
    bool is_indirect;           /* the instruction calls through a method handle or by reflection */
    Arena arena;
} Scope;

Scope scope_of(const Hearing *hearing);
void scope_clear(Scope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scope, scope_clear)

/* Moves on to the next instruction of the method, starting from a zeroed one. */
bool next_instruction(const MethodInfo *method, Instruction *instruction);
