#include "fuzz/gen/census.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"

#include <inttypes.h>

#define COUNTERS "TCensus"
#define COUNT_LINE "\nint "

typedef struct {
    Arena *arena;
    ClassModel *counters;
    const Symbol *fields[OPCODE_COUNT]; /* NULL until the opcode is met */
    CensusCase *out;
} Counting;

static void emit_count(Counting *counting, Builder *code, Opcode opcode) {
    if (!counting->fields[opcode]) {
        const char *name = opcode_table[opcode].name;
        model_add_field(counting->arena, counting->counters, ACC_PUBLIC | ACC_STATIC, name, "I");
        counting->fields[opcode] = symbol_member(counting->arena, CONSTANT_Fieldref, COUNTERS, name, "I");
        counting->out->counted[counting->out->count++] = opcode;
    }
    emit_symbol(code, OP_getstatic, counting->fields[opcode]);
    emit(code, OP_iconst_1);
    emit(code, OP_iadd);
    emit_symbol(code, OP_putstatic, counting->fields[opcode]);
}

/* The model has each instruction in its general form, and so the bytes are read alongside. */
static bool count_in_method(Counting *counting, CodeModel *code, Bytes bytes) {
    InsnList original = code->insns;
    Builder builder = {counting->arena, code};
    Instruction written = {0};
    code->insns = (InsnList){0};
    VEC_FOREACH (insn, original) {
        if (insn->opcode != PSEUDO_LABEL) {
            if (!decode_instruction(bytes, written.offset + written.length, &written)) return false;
            if (written.wide) emit_count(counting, &builder, OP_wide);
            emit_count(counting, &builder, written.opcode);
        }
        emit_insn(&builder, *insn);
    }
    code_recompute(code);
    return true;
}

static bool count_in_class(Counting *counting, ClassModel *klass, Bytes bytes) {
    ClassError ignored;
    const ClassFile *file = classfile_parse(counting->arena, bytes, 0, &ignored);
    if (!file || klass->verbatim.data) return false;
    for (size_t i = 0; i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        if (code && !count_in_method(counting, klass->methods.items[i]->code, code->code)) return false;
    }
    return true;
}

bool census_prepare(const Case *valid, CensusCase *out) {
    Arena arena = {0};
    *out = (CensusCase){0};
    CaseModel model = model_read(&arena, valid);
    Counting counting = {.arena = &arena, .out = out};
    /* It comes last, so that its fields are the last lines. Every JVM knows version 46. */
    counting.counters = model_add_class(&arena, &model, 46, ACC_PUBLIC | ACC_SUPER, COUNTERS, OBJECT_CLASS);
    bool done = true;
    for (size_t i = 0; done && i < valid->classes.count; i++)
        done = count_in_class(&counting, model.classes.items[i], valid->classes.items[i].bytes);
    done = done && model_write(&model, NULL, &out->classes, NULL);
    if (!done) case_free(&out->classes);
    arena_free(&arena);
    return done;
}

bool census_add(Census *census, const CensusCase *copy, const char *observation) {
    Census sum = *census;
    size_t length = strlen(observation);
    for (size_t i = copy->count; i > 0; i--) {
        const char *line = length > 1 ? memrchr(observation, '\n', length - 1) : NULL;
        if (!line || strncmp(line, COUNT_LINE, strlen(COUNT_LINE)) != 0) return false;
        sum.executed[copy->counted[i - 1]] += strtoumax(line + strlen(COUNT_LINE), NULL, 10);
        length = (size_t)(line + 1 - observation);
    }
    sum.cases++;
    *census = sum;
    return true;
}
