/* Recognises methods so small that a call site can do their work itself. None of this loads a class or throws. */
#pragma once

#include "vm/interp/code.h"

/* The field of its own class that the method does nothing but return, or NULL. */
const Field *field_returned_by(const Routine *routine);

bool is_empty_constructor(const Routine *routine);
