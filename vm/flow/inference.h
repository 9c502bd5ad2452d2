/* Type inference (JVMS 4.10.2): runs the engine along every path, until the types where paths meet stop changing. */
#pragma once

#include "vm/flow/engine.h"

/* Instructions that are only entered at the first. Each jsr and ret is a block of its own. */
typedef struct Block {
    SavedFrame frame; /* the types on entry */
    uint32_t offset;
    uint32_t changes;           /* of `frame`; 0 while nothing has reached the block */
    struct Block *ret;          /* of a subroutine's entry: where it returns, once that is known */
    struct Block *last_call;    /* of a subroutine's entry: its last jsr */
    struct Block *earlier_call; /* of a jsr: the one before it that calls the same subroutine */
    uint32_t returned_at;       /* of a jsr: the sum of its own and the ret's `changes` when that last returned here */
} Block;

struct Inference {
    Flow flow; /* first, so that a HandlerVisitor gets back here */
    SavedFrame entry;
    Block *blocks; /* by offset */
    uint32_t block_count;
    uint8_t block_marks;  /* those that start a block */
    uint8_t *pending;     /* for each block, whether it is to be walked again */
    uint32_t *level_maps; /* room for subroutines.c */
    const Block *cursor;  /* the block that inference_seek left the engine in, or NULL */
};

/* Infers the types of a method, and with FLOW_INFERRING verifies it. The table must outlive the result. */
bool inference_run(Inference *inference, Arena *arena, TypeTable *types, const ClassFile *file,
                   const MethodInfo *method, FlowMode mode, ClassError *error);

/* Lenient inference in `arena`, of `hierarchy->current` or, without a hierarchy, of kinds alone. NULL on failure. A
 * method that `is_verified` has to run, and so is never too complex. */
Inference *inference_new(Arena *arena, Hierarchy *hierarchy, const ClassFile *file, const MethodInfo *method,
                         bool is_verified, ClassError *error);

/* The block that holds `offset`. */
Block *inference_block_at(const Inference *inference, uint32_t offset);

/* Sets the engine to the instruction at `offset` and the types before it. Returns false if none is reached there. */
bool inference_seek(Inference *inference, uint32_t offset);
