/* Translates the instructions that name something in the constant pool, or make or check an object. */
#pragma once

#include "vm/interp/translate/translator.h"

void translate_constant(Translator *t, uint16_t index);
void translate_field_access(Translator *t, const Instruction *instruction);
void translate_call(Translator *t, const Instruction *instruction);

/* `new` and all that follow it in the opcode table, up to multianewarray. */
void translate_object_use(Translator *t, const Instruction *instruction);
