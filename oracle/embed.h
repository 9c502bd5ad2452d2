/* Builds a file into the executable. */
#pragma once

#include "vm/base/memory.h"

/* Defines `static Bytes name(void)`, which gives the file at `path`, as seen from the root of the tree. A NUL follows
 * the bytes. The build has to be told that the object depends on the file. */
#define EMBED_FILE(name, path)                                                                                         \
    __asm__(".pushsection .rodata\n" #name "_start: .incbin \"" path "\"\n" #name "_end: .byte 0\n.popsection");       \
    extern const uint8_t name##_start[] __attribute__((visibility("hidden")));                                         \
    extern const uint8_t name##_end[] __attribute__((visibility("hidden")));                                           \
    static Bytes name(void) { return (Bytes){name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start}; }
