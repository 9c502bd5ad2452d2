/* A case as a JVM gets it: class files, each under the name that a loader is asked for. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/vector.h"

typedef struct {
    const char *name; /* internal form, such as "p/T0"; a malformed file may declare another */
    Bytes bytes;
} CaseClass;

/* A zeroed Case is empty. It owns its names and bytes, and may be moved by assignment. */
typedef struct {
    Arena arena;
    VEC(CaseClass) classes; /* in the order in which they are tried */
} Case;

/* Appends a copy of the name and the bytes. */
void case_add(Case *test_case, const char *name, Bytes bytes);
/* Returns NULL if there is no such class. Takes time in proportion to the number of classes. */
const CaseClass *case_find(const Case *test_case, const char *name);
Case case_copy(const Case *test_case);
size_t case_byte_count(const Case *test_case);
/* A hash of the names and bytes, the same on every machine. */
uint64_t case_hash(const Case *test_case);
/* Leaves the case empty. */
void case_free(Case *test_case);
