/* The types that each instruction of a method's model meets, for those who edit code and must keep it balanced. */
#pragma once

#include "fuzz/model/case_hierarchy.h"

typedef struct {
    bool reached; /* if not, only `offset` is filled */
    uint32_t offset;
    uint32_t depth;
    const FrameItem *stack; /* an item for each slot, from the bottom */
    FrameItem local;        /* what the instruction's `local` holds */
} InsnTypes;

typedef struct {
    /* By index in the list, and an unreached one for its end. A label has those of the instruction that it stands at.
     */
    const InsnTypes *before;
    uint32_t max_stack, max_locals; /* what the code needs */
} CodeTypes;

/* Returns false if the code is too broken to have types. The result lives in `arena`. */
bool code_types(Arena *arena, CaseHierarchy *hierarchy, const ClassModel *klass, const MemberModel *method,
                CodeTypes *types);

/* I, J, F, D, or L for null and for an initialised object; 0 for anything else. */
char item_letter(const FrameItem *item);
/* The slot at which the value that ends at `depth` begins. */
uint32_t value_start(const InsnTypes *types, uint32_t depth);

/* The slots that an instruction takes off the stack, and those that it puts on, in code that has types. */
uint32_t insn_pops(const Insn *insn);
uint32_t insn_pushes(const Insn *insn);
