/* Reads class files from standard input, each after its length in four bytes, and prints a line for each: "ok", or the
 * error's class, the rule and the message. With "print" it disassembles each good class instead, and with
 * "print-trusted" it does so without the checks. With "rules" it lists the format rules. */
#include "vm/classfile/print.h"
#include "vm/classfile/rules.h"

#include <string.h>

static void report(Arena *arena, Bytes bytes, const char *mode) {
    ClassError error;
    const ClassFile *file = classfile_parse(arena, bytes, strstr(mode, "trusted") ? PARSE_TRUSTED : 0, &error);
    if (!file) {
        printf("%s %s ", error.exception, error.rule);
        print_text(stdout, error.message);
        putchar('\n');
    } else if (strstr(mode, "print")) {
        print_class(stdout, file);
    } else {
        puts("ok");
    }
}

int main(int argc, char **argv) {
    const char *mode = argc > 1 ? argv[1] : "";
    if (strcmp(mode, "rules") == 0) {
        for (FormatRule rule = 0; rule < FORMAT_RULE_COUNT; rule++) puts(format_rules[rule].name);
        return 0;
    }
    for (uint8_t header[4]; fread(header, sizeof header, 1, stdin) == 1;) {
        Arena arena = {0};
        size_t length = read_u4(header);
        uint8_t *data = arena_alloc(&arena, length);
        if (fread(data, 1, length, stdin) != length) fatal("the input is cut off");
        report(&arena, (Bytes){data, length}, mode);
        arena_free(&arena);
    }
    return 0;
}
