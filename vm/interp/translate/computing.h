/* Translates the instructions that work on numbers and on the elements of arrays. */
#pragma once

#include "vm/interp/operations.h"
#include "vm/interp/translate/translator.h"

/* Any arithmetic, conversion or comparison that pushes its result. */
void translate_arithmetic(Translator *t, Operation operation);

void translate_element_load(Translator *t, Opcode opcode);
void translate_element_store(Translator *t, Opcode opcode);
