/* Makes any code end soon, and in the same way on every JVM. Each backward branch, and each method that calls another,
 * first burns a unit of the case's fuel, and throws once that is gone. The sizes of new arrays are kept small. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/model.h"

#define FUEL_CLASS "TFuel"

/* The class that keeps the count. */
Bytes fuel_class(void);

/* Adds what the code lacks of that, and returns whether it lacked any. Limits and declared frames stay right. */
bool fuel_code(Arena *arena, CodeModel *code);

/* Whether its case needs FUEL_CLASS. */
bool code_uses_fuel(const CodeModel *code);
