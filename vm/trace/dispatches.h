/* Counts how often the fast mode jumps to each handler of the program's own methods. */
#pragma once

#include "vm/interp/observer.h"
#include "vm/vm.h"

extern const Observer dispatch_observer;

/* Adds a record of each counted routine as it is by now, with its counts. */
void record_register_code(void);
