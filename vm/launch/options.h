/* The options that the launcher, or a program that embeds the VM, passes to JNI_CreateJavaVM. */
#pragma once

#include "vm/base/arena.h"
#include "vm/base/vector.h"

#include <jni.h>
#include <stdbool.h>

enum { DEFAULT_STACK_SIZE = 1024 * 1024, DEFAULT_HEAP_PERCENTAGE = 25, DEFAULT_TRACE_STEPS = 10000 };

typedef struct {
    const char *name, *value;
} Property;

typedef struct {
    const char *name; /* a class or package with dots, and without the trailing "..." */
    bool is_package, enabled;
} AssertionDirective;

typedef VEC(const char *) TraceNames;

typedef struct {
    const char *file; /* NULL if there is to be no trace */
    uint64_t steps;
    TraceNames included, excepted, methods;
    bool registers;
} TraceOptions;

typedef struct {
    Arena arena;
    VEC(const char *) arguments;        /* the VM's options as given */
    VEC(Property) properties;           /* the initial system properties; a later one overrides an earlier */
    VEC(AssertionDirective) assertions; /* in the order given */
    bool assert_by_default, assert_in_system;
    size_t first_heap_size, max_heap_size, stack_size; /* the first only raises the default of the second */
    double heap_percentage;                            /* of the available memory: the default of max_heap_size */
    int32_t processor_count;                           /* or 0 for the machine's */
    const char *java_home;
    const char *boot_append;   /* -Xbootclasspath/a, or NULL */
    VEC(const char *) patches; /* the values of --patch-module */
    bool preview, verify_none, verify_all, terse_null_messages, log_classes, ignores_explicit_gc;
    bool plain;       /* one step for each bytecode, with checked limits */
    bool strict_math; /* Math gives the results of StrictMath */
    TraceOptions trace;
    const char *profile_file; /* or NULL */
    uint32_t gc_stride;
    bool seeded;
    uint64_t seed;
    void(JNICALL *exit_hook)(jint status);
} Options;

/* Fills vm.options. Returns false after naming the bad option on standard error. */
bool parse_options(const JavaVMInitArgs *arguments);
