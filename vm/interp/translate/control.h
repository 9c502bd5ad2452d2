/* Translates the instructions that choose what runs next. */
#pragma once

#include "vm/interp/translate/translator.h"

/* `comparison` is the lcmp, fcmp or dcmp that comes just before and is part of the branch, or OP_nop. */
void translate_branch(Translator *t, const Instruction *branch, Opcode comparison);

void translate_jump(Translator *t, uint32_t target);
void translate_switch(Translator *t, const Instruction *instruction);
void translate_subroutine_return(Translator *t, uint32_t local);

/* Returns whatever the method's descriptor says. */
void translate_return(Translator *t);
