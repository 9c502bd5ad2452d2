/* The arguments that methods are called on. */
#pragma once

#include "fuzz/model/builder.h"

#include <glib.h>

/* Every type has this many edge values. */
enum { EDGE_BITS = 4, EDGE_COUNT = 1 << EDGE_BITS };

typedef struct {
    enum { EDGE_NUMBER, EDGE_ARRAY, EDGE_STRING, EDGE_NULL } kind;
    uint64_t bits;
    unsigned length;
    const char *string;
} EdgeValue;

/* `type` points at a field descriptor, which need not end the string, and `index` is below EDGE_COUNT. */
EdgeValue edge_value(const char *type, unsigned index);
/* An array's elements are numbers, and this gives the index of each. */
unsigned edge_element(unsigned index, unsigned at);

void edge_emit(Builder *builder, const char *type, unsigned index);
/* Appends the value as Java source would have it. */
void edge_describe(GString *out, const char *type, unsigned index);
