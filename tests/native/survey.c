/* Describes generated cases, as a line of JSON for each.
 *
 * Usage: survey FIRST_SEED COUNT CLASS_VERSION WITHOUT [JVM...]
 * A version of 0 is the usual mix. Each JVM runs every case, and its observation is part of the line. */
#include "fuzz/gen/generate.h"
#include "fuzz/gen/library.h"
#include "fuzz/model/reader.h"
#include "oracle/run/executor.h"
#include "oracle/run/support.h"

#include <jansson.h>

static void add_once(json_t *set, const char *name) { json_object_set_new(set, name, json_true()); }

static void add_opcodes(json_t *opcodes, Arena *arena, Bytes bytes) {
    ClassError error;
    const ClassFile *file = classfile_parse(arena, bytes, 0, &error);
    for (size_t i = 0; file && i < file->method_count; i++) {
        const Code *code = file->methods[i].code;
        Instruction next;
        for (uint32_t at = 0; code && at < code->code.length && decode_instruction(code->code, at, &next);
             at += next.length) {
            if (next.wide) add_once(opcodes, "wide");
            add_once(opcodes, arena_format(arena, "%s%s", next.wide ? "wide " : "", opcode_table[next.opcode].name));
        }
    }
}

static void add_unlisted_members(json_t *unlisted, const ClassModel *klass) {
    VEC_FOREACH (method, klass->methods) {
        if (!(*method)->code) continue;
        VEC_FOREACH (insn, (*method)->code->insns) {
            const Symbol *symbol = insn_symbol(insn);
            if (symbol && tag_is_member(symbol->tag) && g_str_has_prefix(symbol->text, "java/") &&
                !library_has_member(symbol->text, symbol->name, symbol->descriptor))
                add_once(unlisted, symbol->name);
        }
    }
}

static json_t *describe(uint64_t seed, const GenInfo *info, const Case *test_case) {
    Arena arena = {0};
    json_t *opcodes = json_object(), *unlisted = json_object(), *features = json_array();
    VEC_FOREACH (entry, test_case->classes) add_opcodes(opcodes, &arena, entry->bytes);
    CaseModel model = model_read(&arena, test_case);
    VEC_FOREACH (klass, model.classes) add_unlisted_members(unlisted, *klass);
    for (int i = 0; i < FEATURE_COUNT; i++)
        if (info->features & FEATURE_BIT(i)) json_array_append_new(features, json_string(feature_table[i].name));
    arena_free(&arena);
    return json_pack("{sI sb ss? si sI sI sI so so so}", "seed", (json_int_t)seed, "valid", info->kind == GEN_VALID,
                     "change", info->change, "version", info->class_version, "classes",
                     (json_int_t)test_case->classes.count, "bytes", (json_int_t)case_byte_count(test_case), "hash",
                     (json_int_t)case_hash(test_case), "features", features, "opcodes", opcodes, "unlisted", unlisted);
}

static json_t *run_on_each(Executor *executors, int count, const Case *test_case) {
    json_t *runs = json_array();
    g_auto(Order) order = {.trial = {.classes = test_case, .depth = DEPTH_QUICK, .timeout = 60}};
    for (int i = 0; i < count; i++) {
        g_auto(Outcome) outcome = executor_run(&executors[i], &order);
        json_array_append_new(runs, json_pack("{ss ss ss?}", "ending", ending_name(outcome.ending), "text",
                                              outcome.text ? outcome.text->str : "", "log", outcome.log));
    }
    return runs;
}

int main(int argc, char **argv) {
    enum { FIRST_JVM = 5 };
    if (argc < FIRST_JVM) return 2;
    uint64_t first = strtoull(argv[1], NULL, 10), count = strtoull(argv[2], NULL, 10);
    GenOptions options = {.class_version = (uint16_t)strtoul(argv[3], NULL, 10)};
    const char *problem = features_parse(argv[4], &options.without);
    if (problem) fatal("%s", problem);

    GError *error = NULL;
    Workspace *workspace = workspace_open(false, &error);
    char *support = workspace ? workspace_new_folder(workspace, &error) : NULL;
    if (!support || !support_write(support, true, &error)) fatal("%s", error->message);
    int jvm_count = argc - FIRST_JVM;
    Executor *executors = g_new0(Executor, jvm_count);
    for (int i = 0; i < jvm_count; i++) {
        const Jvm *jvm = jvm_new(argv[FIRST_JVM + i], false, &error);
        if (!jvm) fatal("%s", error->message);
        executors[i] = (Executor){.workspace = workspace, .jvm = jvm, .support = support};
        options.hot_loops |= jvm->compiles;
    }

    for (uint64_t seed = first; seed < first + count; seed++) {
        Case test_case = {0};
        GenInfo info = gen_case(seed, &options, &test_case);
        json_t *line = describe(seed, &info, &test_case);
        json_object_set_new(line, "runs", run_on_each(executors, jvm_count, &test_case));
        json_dumpf(line, stdout, JSON_COMPACT);
        putchar('\n');
        json_decref(line);
        case_free(&test_case);
    }
    for (int i = 0; i < jvm_count; i++) executor_reset(&executors[i]);
    workspace_close(workspace);
    return 0;
}
