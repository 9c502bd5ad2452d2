/* Which classes and methods a trace takes in, by vm.options.trace. */
#pragma once

#include "vm/classes/class.h"

/* Whether -Xtrace-except names the class. */
bool is_excepted(const Class *klass);

/* Whether the class is the program's own: neither the JDK's, nor made by it for a lambda, nor excepted. */
bool is_own_class(const Class *klass);

/* An own class, or one that -Xtrace-include names. */
bool is_traced_class(const Class *klass);

/* Whether a call of this method of a traced class is traced, with all below it, wherever it comes from. */
bool is_trace_root(const Method *method);
