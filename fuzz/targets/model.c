/* Fuzzes the editable model's reader with one class file. What has a model is written again. If it was well-formed, it
 * has to stay so, and to read back the same. */
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool write_alone(ClassModel *klass, Case *out) {
    return model_write(&(CaseModel){{&klass, 1, 1}}, NULL, out, NULL);
}

/* An instruction whose operand leads nowhere is kept as bytes, and may lead somewhere in the new pool. */
static bool has_raw_code(const ClassModel *klass) {
    VEC_FOREACH (method, klass->methods)
        for (size_t i = 0; (*method)->code && i < (*method)->code->insns.count; i++)
            if ((*method)->code->insns.items[i].opcode == PSEUDO_BYTE) return true;
    return false;
}

static void check_rewritten(Arena *arena, const Case *written) {
    Bytes bytes = written->classes.items->bytes;
    ClassError error;
    if (!classfile_parse(arena, bytes, 0, &error))
        fatal("a well-formed class is malformed once it is written again: %s", error.message);
    ClassModel *klass = model_read_class(arena, bytes);
    Case again = {0};
    if (!klass || !write_alone(klass, &again)) fatal("the writer's class has no model");
    if (case_hash(&again) != case_hash(written)) fatal("the writer's class changes when it is read and written");
    case_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Case written = {0};
    ClassModel *klass = model_read_class(&arena, (Bytes){data, size});
    if (klass && write_alone(klass, &written)) {
        ClassError error;
        if (classfile_parse(&arena, (Bytes){data, size}, 0, &error) && !has_raw_code(klass))
            check_rewritten(&arena, &written);
        VEC_FOREACH (method, klass->methods)
            if ((*method)->code) code_recompute((*method)->code);
        write_alone(klass, &written);
    }
    case_free(&written);
    arena_free(&arena);
    return 0;
}
