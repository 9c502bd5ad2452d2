/* A case on its way to a verdict, with what a finding is to say of its source. Everything here is borrowed. */
#pragma once

#include "oracle/drive/trial.h"

typedef struct {
    Trial trial;        /* for a fuzzer's case: {.classes = &the_case, .depth = DEPTH_QUICK} */
    const char *origin; /* the engine's name, or the path that the user gave */
    bool seeded;        /* mix_case makes it from `seed` */
    uint64_t seed;
    const char *change; /* the limit probe or the broken rule, or NULL */
} Specimen;
