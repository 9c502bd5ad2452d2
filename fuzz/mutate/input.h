/* What an engine hands to a target: a packed case, or else one class file, however damaged. */
#pragma once

#include "fuzz/model/case.h"

#include <stdbool.h>

/* Fills the empty `out` with at least one class. Returns whether the input is a packed case. */
bool input_read(Bytes input, Case *out);
