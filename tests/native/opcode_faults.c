/* Prints, for each fault, how many generated cases it takes to show, or "never". The fault is planted in the case, so
 * that one HotSpot serves for them all.
 *
 * Usage: opcode_faults FIRST_SEED MOST_CASES OPCODE=STEP[+STEP...]... */
#include "fuzz/gen/generate.h"
#include "fuzz/model/builder.h"
#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "tests/native/one_jvm.h"

#include <inttypes.h>

static Opcode opcode_named(const char *name) {
    for (int i = 0; i < OPCODE_COUNT; i++)
        if (g_str_equal(opcode_table[i].name, name)) return (Opcode)i;
    fatal("no opcode is called %s", name);
}

static void emit_step(Builder *code, const char *step) {
    g_auto(GStrv) call = g_strsplit(step, ".", 4);
    if (g_strv_length(call) < 4) {
        emit(code, opcode_named(step));
        return;
    }
    emit_member(code, OP_invokestatic, arena_format(code->arena, "java/lang/%s", call[0]),
                arena_format(code->arena, "%s", call[1]), arena_format(code->arena, "(%s)%s", call[2], call[3]));
}

static bool plant_in_code(Builder code, Opcode target, char **steps) {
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
static bool plant(const Case *sound, Opcode target, char **steps, Case *faulty) {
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

static bool shows(Executor *executor, uint64_t seed, Opcode target, char **steps) {
    Case sound = {0}, faulty = {0};
    bool differs = false;
    if (gen_case(seed, &(GenOptions){0}, &sound).kind == GEN_VALID && plant(&sound, target, steps, &faulty)) {
        json_auto_t *expected = observe(executor, &sound);
        if (!json_is_string(expected)) fatal("the case of seed %" PRIu64 " does not end", seed);
        json_auto_t *actual = observe(executor, &faulty);
        if (json_is_string(actual) && strstr(json_string_value(actual), "VerifyError"))
            fatal("the steps for %s do not verify", opcode_table[target].name);
        differs = !json_equal(expected, actual);
    }
    case_free(&sound);
    case_free(&faulty);
    return differs;
}

int main(int argc, char **argv) {
    if (argc < 4) return 2;
    uint64_t first = strtoull(argv[1], NULL, 10), most = strtoull(argv[2], NULL, 10);
    Executor executor = one_jvm_open("hotspot");
    for (int i = 3; i < argc; i++) {
        g_auto(GStrv) names = g_strsplit_set(argv[i], "=+", -1);
        uint64_t count = 0;
        while (count < most && !shows(&executor, first + count, opcode_named(names[0]), names + 1)) count++;
        if (count < most)
            printf("%" PRIu64 " %s\n", count + 1, argv[i]);
        else
            printf("never %s\n", argv[i]);
    }
    one_jvm_close(&executor);
    return 0;
}
