/* The arguments that methods are called on. */
#pragma once

#include "fuzz/model/builder.h"

#include <glib.h>

/* Every type has this many edge values. */
enum { EDGE_BITS = 4, EDGE_COUNT = 1 << EDGE_BITS };

/* `type` points at a field descriptor, which need not end the string, and `index` is below EDGE_COUNT. */
void edge_emit(Builder *builder, const char *type, unsigned index);
/* Appends the value as Java source would have it. */
void edge_describe(GString *out, const char *type, unsigned index);
