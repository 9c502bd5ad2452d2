/* The case's own methods, and calls of them. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A routine of the host with a fresh name and up to `most` parameters. Its code is yet to be written. */
Routine *new_routine(Program *program, uint16_t access, const Type *result, int most);
/* Adds a method that the driver calls, of about `size` instructions. */
void add_entry(Program *program, int size);
