/* Decides where a method's blocks of register code start, and which gotos give way to a copy of what they lead to. */
#pragma once

#include "vm/interp/translate/translator.h"

static inline Instruction instruction_at(const Translator *t, uint32_t offset) {
    return known_instruction(t->method->info->code->code, offset);
}

typedef enum {
    TAIL_NONE,
    TAIL_CLOSED, /* it ends with a return, or with the test at the head of a loop */
    TAIL_STORE,  /* it is the store of a conditional expression's value, which then needs no move */
} TailKind;

typedef struct {
    TailKind kind;
    uint32_t end; /* the offset after its last instruction */
} Tail;

/* The instructions that stand in for a goto. */
Tail tail_of(const Translator *t, const Instruction *jump);

/* Fills t->marks, and notes in the routine whether it enters monitors. */
void mark_blocks(Translator *t, const Depths *depths);
