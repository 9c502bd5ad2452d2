/* The classes whose objects a program's methods work with. */
#pragma once

#include "fuzz/gen/program.h"

/* Adds, as the features say, the host's subclasses, an interface, and their constructors. */
void add_family(Program *program);
