/* The case's own methods, and calls of them. */
#pragma once

#include "fuzz/gen/constructs.h"

/* A routine of the host with a fresh name and up to `most` parameters. Its code is yet to be written. */
Routine *new_routine(Program *program, uint16_t access, const Type *result, int most);
/* Writes a new routine of up to `most` parameters for `caller` to call, with its overriders. */
const Routine *make_routine(Body *caller, const Type *result, int most);
/* The Methodref or InterfaceMethodref of the routine, as a member of `named`. */
const Symbol *routine_symbol(Program *program, const Type *named, const Routine *routine);
/* Adds a method that the driver calls, of about `size` instructions. */
void add_entry(Program *program, int size);
/* Opens such a method, with a digest. It takes an int, so that the driver calls it again once it is linked. */
void open_repeated_entry(Body *body, Program *program, const Type *result, int size);
