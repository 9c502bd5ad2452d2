/* The options that `fuzz` and `gen` share. */
#pragma once

#include "fuzz/gen/generate.h"
#include "harness/cli/command.h"
#include "vm/classfile/classfile.h"

typedef struct {
    char *seed, *class_version, **with, **without;
    struct poptOption table[5];
} GeneratorOptions;

/* The entry for a command's option table that brings in --seed, --class-version, --with and --without. */
struct poptOption generator_options(GeneratorOptions *options);
void generator_options_clear(GeneratorOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GeneratorOptions, generator_options_clear)

/* Without --seed, the seed is a random one. */
bool generator_options_read(const GeneratorOptions *options, uint64_t *seed, GenOptions *generator, GError **error);
