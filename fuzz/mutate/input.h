/* What an engine hands to a target: a packed case, or else one class file, however damaged. */
#pragma once

#include "fuzz/model/case.h"

typedef enum {
    INPUT_PACKED,
    INPUT_CLASS, /* it starts as a class file does */
    INPUT_OTHER,
} InputKind;

/* Fills the empty `out` with at least one class. */
InputKind input_read(Bytes input, Case *out);
