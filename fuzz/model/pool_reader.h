/* Turns the constant pool of an outlined class into symbols. */
#pragma once

#include "fuzz/model/outline.h"
#include "fuzz/model/symbol.h"

typedef struct {
    Arena *arena;
    const Outline *outline;
    struct ReadEntry *entries; /* by pool index */
    VEC(size_t) bootstraps;    /* the offset of each row of BootstrapMethods */
    const Part *bootstrap_attribute;
} PoolReader;

/* Symbols live in `arena`, and the reader's own state in `scratch`. */
PoolReader pool_reader_open(Arena *arena, Arena *scratch, const Outline *outline);

/* NULL if there is no such entry, or it leads to none of the right kind or back to itself. */
const Symbol *read_symbol(PoolReader *reader, uint32_t index);
/* The text of a Utf8 or Class entry, as `tag` says; or NULL. */
const char *read_text(PoolReader *reader, uint32_t index, ConstantTag tag);
/* Whether either of those has been asked for the entry, directly or not. */
bool was_read(const PoolReader *reader, uint32_t index);

/* The attribute's name, or NULL. */
const char *read_attribute_name(PoolReader *reader, const Part *attribute);
Input attribute_input(const PoolReader *reader, const Part *attribute);
