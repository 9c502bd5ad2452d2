/* Makes cases from seeds. The same seed and options give the same bytes on every machine, and any number of threads may
 * generate at once. Every case ends, and names only the JDK members of library.h. Class names start with T or p/T. */
#pragma once

#include "fuzz/gen/features.h"
#include "fuzz/model/case.h"

/* Zeroed, these give the full generator. */
typedef struct {
    uint16_t class_version; /* the major version of every class, or 0 for a mix of 45 to 61 */
    FeatureSet without;
    FeatureSet with; /* turned on in every case whose version has them */
    bool hot_loops;  /* loops run long enough for a compiler to take them over */
} GenOptions;

typedef enum {
    GEN_VALID,       /* every class links */
    GEN_LIMIT_PROBE, /* valid but for one method's max_stack or max_locals, which may be too small */
    GEN_BROKEN_RULE, /* valid but for a quirk or a breach, which may break one rule of the specification */
    GEN_MUTANT,      /* changed at random, and so valid or not; only mix_case makes these */
} GenKind;

typedef struct {
    GenKind kind;
    const char *change; /* the name of the probe, rule or mutation, which lives for ever; NULL for GEN_VALID */
    uint16_t class_version;
    FeatureSet features; /* those that were turned on */
} GenInfo;

/* Fills `out`, which must be empty and is the caller's to free. Neighbouring seeds give unrelated cases. */
GenInfo gen_case(uint64_t seed, const GenOptions *options, Case *out);

/* The seed of a campaign's case number `index`. Different campaigns do not run into each other's cases. */
uint64_t gen_case_seed(uint64_t campaign_seed, uint64_t index);
