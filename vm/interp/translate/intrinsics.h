/* Static methods of java.lang that are translated as arithmetic, with no call. None of them can throw. */
#pragma once

#include "vm/interp/translate/translator.h"

/* Returns false, having added nothing, if the invokestatic of this pool entry has to be a call. */
bool translate_intrinsic(Translator *t, uint16_t index);
