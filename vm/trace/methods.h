/* The records about a traced method as a whole. */
#pragma once

#include "vm/trace/notes.h"

/* The method's note, which counts its steps. The first call adds a record of the method's code. */
Note *introduce_method(const Method *method);

/* Adds the members for a row of an exception table to the record in hand. */
void record_handler(const ClassFile *file, const ExceptionHandler *row);

/* Adds a record of what each method that is still loaded has used of its frame. */
void record_summaries(void);
