/* Reads class files from standard input, each after its length in four bytes, and prints a line for each: "ok", or the
 * error's class, the rule and the message. With "trusted" it skips the checks; with "print" it disassembles instead. */
#include "vm/classfile/classfile.h"

#include <stdio.h>
#include <string.h>

static void report(Arena *arena, Bytes bytes, const char *mode) {
    ClassError error;
    const ClassFile *file = classfile_parse(arena, bytes, strcmp(mode, "trusted") == 0 ? PARSE_TRUSTED : 0, &error);
    if (file)
        puts("ok");
    else
        printf("%s %s %s\n", error.exception, error.rule, error.message);
}

int main(int argc, char **argv) {
    for (uint8_t header[4]; fread(header, sizeof header, 1, stdin) == 1;) {
        Arena arena = {0};
        size_t length = read_u4(header);
        uint8_t *data = arena_alloc(&arena, length);
        if (fread(data, 1, length, stdin) != length) fatal("the input is cut off");
        report(&arena, (Bytes){data, length}, argc > 1 ? argv[1] : "");
        arena_free(&arena);
    }
    return 0;
}
