/* Describes generated cases, as a line of JSON for each.
 *
 * Usage: survey cases|census|probes FIRST_SEED COUNT CLASS_VERSION WITHOUT [JVM...]
 * A version of 0 is the usual mix. Each JVM runs every case, and its observation is part of the line. With `census` the
 * first JVM also counts the opcodes that a valid case executes, and with `probes` it runs the case's limit probes. */
#include "fuzz/gen/census.h"
#include "fuzz/gen/generate.h"
#include "fuzz/gen/library.h"
#include "fuzz/gen/program.h"
#include "fuzz/limit_variants.h"
#include "fuzz/model/reader.h"
#include "oracle/drive/plan.h"
#include "tests/native/one_jvm.h"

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

/* A class loader could run any bytes, and a wait for ever, so only the generator may name these, and no mutant. */
static const LibraryMember reserved_members[] = {
    {OP_invokespecial, "java/lang/ClassLoader", "<init>", "(Ljava/lang/ClassLoader;)V", NULL},
    {OP_invokevirtual, "java/lang/ClassLoader", "defineClass", "(" STRING "[BII)Ljava/lang/Class;", NULL},
    {OP_invokevirtual, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;", NULL},
    {OP_invokevirtual, "java/lang/Class", "newInstance", "()" OBJECT, NULL},
    {OP_invokestatic, "java/lang/System", "gc", "()V", NULL},
    {OP_invokevirtual, OBJECT_CLASS, "wait", "(J)V", NULL},
    {OP_invokevirtual, OBJECT_CLASS, "notifyAll", "()V", NULL},
};

static bool is_among(const LibraryMember *members, size_t count, const char *owner, const char *name,
                     const char *descriptor) {
    for (const LibraryMember *member = members; member < members + count; member++) {
        if (strcmp(member->name, name) != 0 || strcmp(member->owner, owner) != 0) continue;
        /* The listed methods of MethodHandle take any descriptor (JVMS 2.9.3). */
        if (strcmp(member->descriptor, descriptor) == 0 || strcmp(owner, HANDLE_CLASS) == 0) return true;
    }
    return false;
}

static bool may_be_named(const char *owner, const char *name, const char *descriptor) {
    return is_among(library_members, library_member_count, owner, name, descriptor) ||
           is_among(reserved_members, COUNT_OF(reserved_members), owner, name, descriptor);
}

static void add_unlisted_members(json_t *unlisted, const ClassModel *klass) {
    VEC_FOREACH (method, klass->methods) {
        if (!(*method)->code) continue;
        VEC_FOREACH (insn, (*method)->code->insns) {
            const Symbol *symbol = insn_symbol(insn);
            if (symbol && tag_is_member(symbol->tag) && g_str_has_prefix(symbol->text, "java/") &&
                !may_be_named(symbol->text, symbol->name, symbol->descriptor))
                add_once(unlisted, symbol->name);
        }
    }
}

static int count_statics(const Case *test_case) {
    Arena arena = {0};
    Plan plan = plan_trial(&arena, &(Trial){.classes = test_case, .depth = DEPTH_QUICK});
    int count = 0;
    VEC_FOREACH (step, plan.steps) count += step->kind == STEP_STATIC;
    arena_free(&arena);
    return count;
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
    return json_pack("{sI sb ss? si sI sI sI so so so si}", "seed", (json_int_t)seed, "valid", info->kind == GEN_VALID,
                     "change", info->change, "version", info->class_version, "classes",
                     (json_int_t)test_case->classes.count, "bytes", (json_int_t)case_byte_count(test_case), "hash",
                     (json_int_t)case_hash(test_case), "features", features, "opcodes", opcodes, "unlisted", unlisted,
                     "statics", count_statics(test_case));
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

static json_t *take_census(Executor *executor, const Case *test_case) {
    CensusCase copy;
    Census census = {0};
    if (!census_prepare(test_case, &copy)) fatal("no census can be taken");
    g_auto(Order) order = {.trial = {.classes = &copy.classes, .depth = DEPTH_QUICK, .timeout = 60}};
    g_auto(Outcome) outcome = executor_run(executor, &order);
    if (!census_add(&census, &copy, outcome.text->str)) fatal("no counts in: %s", outcome.text->str);
    case_free(&copy.classes);
    json_t *counts = json_object();
    for (int i = 0; i < OPCODE_COUNT; i++)
        if (census.executed[i])
            json_object_set_new(counts, opcode_table[i].name, json_integer((json_int_t)census.executed[i]));
    return json_pack("{so ss}", "executed", counts, "text", outcome.text->str);
}

typedef struct {
    Executor *executor;
    json_t *results;
} Probing;

static bool run_probe(const LimitProbe *probe, void *context) {
    const Probing *probing = context;
    json_array_append_new(probing->results,
                          json_pack("{ss ss ss si so}", "name", probe->name, "class", probe->class_name, "method",
                                    probe->method_name, "value", probe->value, "runs",
                                    run_on_each(probing->executor, 1, probe->variant)));
    return true;
}

static json_t *run_probes(Executor *executor, const Case *test_case) {
    Probing probing = {executor, json_array()};
    limit_probes_visit(test_case, run_probe, &probing);
    return probing.results;
}

int main(int argc, char **argv) {
    enum { FIRST_JVM = 6 };
    if (argc < FIRST_JVM) return 2;
    uint64_t first = strtoull(argv[2], NULL, 10), count = strtoull(argv[3], NULL, 10);
    GenOptions options = {.class_version = (uint16_t)strtoul(argv[4], NULL, 10)};
    const char *problem = features_parse(argv[5], &options.without);
    if (problem) fatal("%s", problem);

    int jvm_count = argc - FIRST_JVM;
    g_autofree Executor *executors = g_new0(Executor, jvm_count);
    for (int i = 0; i < jvm_count; i++) {
        executors[i] = one_jvm_open(argv[FIRST_JVM + i]);
        options.hot_loops |= executors[i].jvm->compiles;
    }

    for (uint64_t seed = first; seed < first + count; seed++) {
        Case test_case = {0};
        GenInfo info = gen_case(seed, &options, &test_case);
        json_t *line = describe(seed, &info, &test_case);
        json_object_set_new(line, "runs", run_on_each(executors, jvm_count, &test_case));
        if (g_str_equal(argv[1], "census") && info.kind == GEN_VALID)
            json_object_set_new(line, "census", take_census(executors, &test_case));
        if (g_str_equal(argv[1], "probes") && info.kind == GEN_VALID)
            json_object_set_new(line, "probes", run_probes(executors, &test_case));
        print_line(line);
        case_free(&test_case);
    }
    while (jvm_count > 0) one_jvm_close(&executors[--jvm_count]);
    return 0;
}
