/* The classes whose objects a program's methods work with. */
#pragma once

#include "fuzz/gen/program.h"

/* Adds the host class and, as the features say, its subclasses, an interface, and their constructors. */
void add_family(Program *program);
