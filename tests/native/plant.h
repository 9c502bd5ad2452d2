/* Plants an opcode's fault, as ci/faulty-jvm/faulty-java takes it, in a case and not in a JVM. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"

#include <glib.h>

static inline Opcode opcode_named(const char *name) {
    for (int i = 0; i < OPCODE_COUNT; i++)
        if (g_str_equal(opcode_table[i].name, name)) return (Opcode)i;
    fatal("no opcode is called %s", name);
}

static inline void emit_step(Builder *code, const char *step) {
    g_auto(GStrv) call = g_strsplit(step, ".", 4);
    if (g_strv_length(call) < 4) {
        emit(code, opcode_named(step));
        return;
    }
    emit_member(code, OP_invokestatic, arena_format(code->arena, "java/lang/%s", call[0]),
                arena_format(code->arena, "%s", call[1]), arena_format(code->arena, "(%s)%s", call[2], call[3]));
}

static inline bool plant_in_code(Builder code, Opcode target, char **steps) {
    InsnList original = code.code->insns;
    bool found = false;
    code.code->insns = (InsnList){0};
    VEC_FOREACH (insn, original) {
        found |= insn->opcode == target;
        if (insn->opcode != target) emit_insn(&code, *insn);
        for (char **step = steps; insn->opcode == target && *step; step++) emit_step(&code, *step);
    }
    code_recompute(code.code);
    return found;
}

/* Returns false if the case does not have the opcode. */
static inline bool plant(const Case *sound, Opcode target, char **steps, Case *faulty) {
    Arena arena = {0};
    CaseModel model = model_read(&arena, sound);
    bool found = false;
    VEC_FOREACH (klass, model.classes)
        VEC_FOREACH (method, (*klass)->methods)
            if ((*method)->code) found |= plant_in_code((Builder){&arena, (*method)->code}, target, steps);
    ModelError error;
    if (found && !model_write(&model, NULL, faulty, &error)) fatal("%s", error.message);
    arena_free(&arena);
    return found;
}
