/* The compact stack trace that a Throwable holds: an array that keeps its methods' classes alive. */
#pragma once

#include "vm/classes/class.h"

enum { MAX_BACKTRACE_DEPTH = 1024 };

typedef struct {
    Method *method;
    uint32_t offset;
} BacktraceEntry;

/* `index` counts from the innermost method, up to backtrace->length. Hidden methods are left out. */
static inline BacktraceEntry backtrace_entry(const Object *backtrace, int32_t index) {
    uint64_t packed = ELEMENTS(const uint64_t, backtrace)[index];
    return (BacktraceEntry){(Method *)(uintptr_t)(packed >> 16), packed & 0xffff};
}

/* Throwable.fillInStackTrace. Leaves the trace empty if the heap is full. May collect. */
void fill_backtrace(Thread *thread, Handle throwable);

/* Whether the throwable's trace left out the method that threw it. */
bool backtrace_hides_top(const Object *throwable);
