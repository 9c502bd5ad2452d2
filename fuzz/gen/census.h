/* Counts the instructions that cases execute, by opcode, on any JVM. A copy of a case counts in the static fields of
 * one more class, which the driver then reports like any others. */
#pragma once

#include "fuzz/model/case.h"
#include "vm/classfile/opcodes.h"

/* A zeroed Census is empty. */
typedef struct {
    uint64_t cases;
    uint64_t executed[OPCODE_COUNT]; /* as written; a wide instruction counts for `wide` and for what it modifies */
} Census;

typedef struct {
    Case classes; /* to be run at DEPTH_QUICK; the caller's to free */
    Opcode counted[OPCODE_COUNT];
    size_t count;
} CensusCase;

/* `valid` is a case whose classes verify. Returns false, with nothing to free, if the copy cannot be written. */
bool census_prepare(const Case *valid, CensusCase *out);

/* Adds what a JVM observed of the copy. Returns false if the counts are not there. */
bool census_add(Census *census, const CensusCase *copy, const char *observation);
