/* Where control can go in a method's model. Nothing here needs types, so it takes broken code too. */
#pragma once

#include "fuzz/model/model.h"

/* The labels that an instruction can jump to, numbered from 0. A switch's default comes first. */
uint32_t insn_target_count(const Insn *insn);
static inline Label insn_target(const Insn *insn, uint32_t index) {
    return index ? insn->cases[index - 1].target : insn->target;
}

/* Whether the next instruction can follow this one, as it does a jsr in the end. */
bool insn_falls_through(const Insn *insn);

/* By label, its index in the list of instructions; or the list's length, for one that is not bound. */
uint32_t *label_positions(Arena *arena, const CodeModel *code);

enum {
    ARRIVES_BY_JUMP = 1,
    ARRIVES_BY_THROW = 2,
    ARRIVES_BACKWARD = 4, /* in one of those ways; every loop has such a place */
};

/* By index in the list, how else than by falling through control can arrive. Only real instructions are marked. */
uint8_t *code_arrivals(Arena *arena, const CodeModel *code);

/* Removes the instructions that nothing reaches, the handlers that cover none, and the labels that nothing names. */
void code_drop_unreachable(Arena *scratch, CodeModel *code);
