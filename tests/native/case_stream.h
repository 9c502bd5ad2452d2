/* The stream of cases that ci/verdicts/compare.py describes, on standard input and output. */
#pragma once

#include "fuzz/class_path.h"

#include <stdio.h>
#include <string.h>

static inline bool read_number(uint32_t *number) {
    uint8_t bytes[4];
    if (fread(bytes, sizeof bytes, 1, stdin) != 1) return false;
    *number = read_u4(bytes);
    return true;
}

/* A NUL follows the bytes only if they are text, so that a sanitizer sees a read past a class file's end. */
static inline Bytes read_bytes(Arena *arena, bool is_text) {
    uint32_t length = 0;
    bool is_whole = read_number(&length);
    uint8_t *data = arena_alloc(arena, (size_t)length + is_text);
    if (!is_whole || fread(data, 1, length, stdin) != length) fatal("the input is cut off");
    return (Bytes){data, length};
}

/* Returns false at the end of the stream. `test_case` is empty at first. */
static inline bool read_case(Case *test_case, uint32_t *tried) {
    uint32_t count = 0;
    if (!read_number(tried) || !read_number(&count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = (const char *)read_bytes(&test_case->arena, true).data;
        Bytes bytes = read_bytes(&test_case->arena, false);
        VEC_PUSH(test_case->classes, (CaseClass){name, bytes});
    }
    return true;
}

typedef void ClassTrial(void *user, ClassPath *path, const char *name);

static inline void try_case(ClassTrial *trial, void *user, ClassPath *path, const Case *test_case, uint32_t tried) {
    VEC_FOREACH (klass, test_case->classes)
        if (klass->bytes.length > 0 || !strchr(klass->name, '/')) class_path_add(path, klass->name, klass->bytes);
    for (uint32_t i = 0; i < tried && i < test_case->classes.count; i++)
        trial(user, path, test_case->classes.items[i].name);
}

/* Reads the whole stream, and calls `trial` for each class that is to be tried. */
static inline void try_each_class(ClassTrial *trial, void *user) {
    ClassPath jdk = class_path_of_jdk(), library = {.parent = &jdk};
    Case library_case = {0};
    uint32_t tried = 0;
    if (read_case(&library_case, &tried)) try_case(trial, user, &library, &library_case, tried);
    for (Case test_case = {0}; read_case(&test_case, &tried); case_free(&test_case)) {
        ClassPath path = {.parent = &library};
        try_case(trial, user, &path, &test_case, tried);
        class_path_free(&path);
    }
    case_free(&library_case);
    class_path_free(&library);
    class_path_free(&jdk);
}

static inline void write_number(size_t number) {
    for (int shift = 24; shift >= 0; shift -= 8) putchar((uint8_t)(number >> shift));
}

static inline void write_bytes(const void *data, size_t length) {
    write_number(length);
    fwrite(data, 1, length, stdout);
}

static inline void write_case_to_stream(const Case *test_case, uint32_t tried) {
    write_number(tried);
    write_number(test_case->classes.count);
    VEC_FOREACH (klass, test_case->classes) {
        write_bytes(klass->name, strlen(klass->name));
        write_bytes(klass->bytes.data, klass->bytes.length);
    }
}
