/* Fuzzes the parser, and then all that reads a class which is parsed but not verified. */
#include "fuzz/mutate/input.h"
#include "vm/classfile/print.h"
#include "vm/flow/limits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void read_method(const ClassFile *file, const MethodInfo *method) {
    has_annotation(file, method->metadata->annotations, "Ljava/lang/Deprecated;");
    if (!method->code) return;
    code_line(file, method->code, 1);
    code_local_name(file, method->code, 1, 0);
    FrameLimits limits;
    ClassError error;
    flow_limits(file, method, &limits, &error);
}

/* The checks that a trusted class skips must not change what is read. */
static void check_trusted_parse(Arena *arena, const ClassFile *file) {
    ClassError error;
    const ClassFile *trusted = classfile_parse(arena, file->bytes, PARSE_TRUSTED, &error);
    if (!trusted) fatal("a well-formed class is refused when it is trusted: %s", error.message);
    for (uint32_t i = 0; i < file->method_count; i++)
        if (trusted->methods[i].access != file->methods[i].access ||
            trusted->methods[i].argument_slots != file->methods[i].argument_slots)
            fatal("method %u reads differently when its class is trusted", i);
}

static void read_class(Bytes bytes) {
    static FILE *nowhere;
    if (!nowhere) nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0});
    Arena arena = {0};
    ClassError error;
    const ClassFile *file = classfile_parse(&arena, bytes, 0, &error);
    if (file)
        check_trusted_parse(&arena, file);
    else
        file = classfile_parse(&arena, bytes, PARSE_FOR_LIMITS, &error);
    if (file) print_class(nowhere, file);
    for (uint32_t i = 0; file && i < file->method_count; i++) read_method(file, &file->methods[i]);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Case input = {0};
    input_read((Bytes){data, size}, &input);
    VEC_FOREACH (member, input.classes) read_class(member->bytes);
    case_free(&input);
    return 0;
}
