/* Turns class files into models. It asks only that a file hold together, so most classes that a JVM would refuse can be
 * edited too. Limits come pinned and stack maps as declared, so that writing the model gives a class that behaves as
 * the file did; see code_recompute. The model lives in `arena` and may point into the bytes. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/model.h"

/* Returns NULL if the file has no model: it is cut off, say, or has an index or offset that leads nowhere. */
ClassModel *model_read_class(Arena *arena, Bytes bytes);

/* A class that has no model comes with only its `name` and its `verbatim` bytes. */
ClassModel *model_read_entry(Arena *arena, const CaseClass *entry);
CaseModel model_read(Arena *arena, const Case *test_case);
