/* Reduces seeded cases with no JVM, and prints a line of JSON for each. The bug to keep is, by MODE:
 *   opcode   the case verifies, and has an opcode that is drawn from it
 *   rule     the first class that is refused breaks the same rule, in a case that was made to break one
 *   damage   the same, in a generated case with damaged bytes
 *
 * Usage: reduce_properties MODE FIRST_SEED COUNT */
#include "fuzz/model/reader.h"
#include "fuzz/mutate/mix.h"
#include "fuzz/mutate/raw.h"
#include "harness/compare/defects.h"
#include "harness/explain/listing.h"
#include "harness/reduce/reduce.h"
#include "tests/native/one_jvm.h"

typedef struct {
    const char *rule; /* or NULL */
    Opcode opcode;
    size_t offered, sound, stop_after;
} Bug;

typedef VEC(Opcode) OpcodeList;

static const char *broken_rule(const Case *test_case) {
    ClassError defect;
    VEC_FOREACH (entry, test_case->classes)
        if (class_defect(test_case, entry->name, &defect)) return defect.rule;
    return NULL;
}

static OpcodeList opcodes_of(Arena *arena, const Case *test_case) {
    OpcodeList opcodes = {0};
    CaseModel model = model_read(arena, test_case);
    VEC_FOREACH (klass, model.classes)
        VEC_FOREACH (method, (*klass)->methods)
            for (size_t i = 0; (*method)->code && i < (*method)->code->insns.count; i++)
                if (insn_is_real(&(*method)->code->insns.items[i]))
                    LIST_PUSH(arena, opcodes, (*method)->code->insns.items[i].opcode);
    return opcodes;
}

static bool has_bug(Bug *bug, const Case *test_case) {
    const char *rule = broken_rule(test_case);
    bug->offered++;
    bug->sound += !rule;
    if (rule || bug->rule) return g_strcmp0(rule, bug->rule) == 0;
    Arena arena = {0};
    OpcodeList opcodes = opcodes_of(&arena, test_case);
    bool found = false;
    VEC_FOREACH (opcode, opcodes) found |= *opcode == bug->opcode;
    arena_free(&arena);
    return found;
}

static size_t first_with_bug(void *user, const Case *candidates, size_t count) {
    size_t index = 0;
    while (index < count && !has_bug(user, &candidates[index])) index++;
    return index;
}

static bool should_stop(void *user) { return ((Bug *)user)->offered >= ((Bug *)user)->stop_after; }

static json_t *reduce(Bug bug, const Case *test_case, size_t batch_size, size_t stop_after) {
    bug.stop_after = stop_after;
    ReduceOptions options = {
        .user = &bug, .first_with_bug = first_with_bug, .batch_size = batch_size, .should_stop = should_stop};
    ReduceResult result = reduce_case(test_case, &options);
    g_autofree char *listing = case_listing(&result.best);
    json_t *line = json_pack("{sI sI sI sI sb ss}", "instructions", (json_int_t)instruction_count(&result.best),
                             "bytes", (json_int_t)case_byte_count(&result.best), "offered", (json_int_t)bug.offered,
                             "sound", (json_int_t)bug.sound, "finished", result.finished, "listing", listing);
    json_object_set_new(line, "has_bug", json_boolean(has_bug(&bug, &result.best)));
    case_free(&result.best);
    return line;
}

static void damage(Case *test_case, Random *random) {
    Bytes *bytes = &RANDOM_ITEM(random, test_case->classes).bytes;
    Output file = {0};
    put_bytes(&file, bytes->data, bytes->length);
    mutate_bytes(&file, random);
    *bytes = (Bytes){arena_copy(&test_case->arena, file.items, file.count), file.count};
    VEC_FREE(file);
}

/* Returns false if the seed gives no case for the mode. */
static bool make_case(const char *mode, uint64_t seed, Case *test_case, Bug *bug) {
    Random random = {seed};
    GenKind kind = mix_case(seed, &(MutateOptions){0}, test_case).kind;
    if ((kind == GEN_VALID) == g_str_equal(mode, "rule")) return false;
    if (g_str_equal(mode, "damage")) damage(test_case, &random);
    bug->rule = broken_rule(test_case);
    if (!g_str_equal(mode, "opcode")) return bug->rule;
    OpcodeList opcodes = opcodes_of(&test_case->arena, test_case);
    if (opcodes.count) bug->opcode = RANDOM_ITEM(&random, opcodes);
    return opcodes.count && !bug->rule;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    for (uint64_t seed = strtoull(argv[2], NULL, 10), wanted = strtoull(argv[3], NULL, 10); wanted; seed++) {
        Case test_case = {0};
        Bug bug = {0};
        if (make_case(argv[1], seed, &test_case, &bug)) {
            json_t *line = json_pack("{sI ss sI}", "seed", (json_int_t)seed, "bug",
                                     bug.rule ? bug.rule : opcode_table[bug.opcode].name, "bytes",
                                     (json_int_t)case_byte_count(&test_case));
            json_object_set_new(line, "reduced", reduce(bug, &test_case, 1, SIZE_MAX));
            json_object_set_new(line, "in_batches", reduce(bug, &test_case, 3, SIZE_MAX));
            json_object_set_new(line, "stopped", reduce(bug, &test_case, 1, 2));
            print_line(line);
            fflush(stdout);
            wanted--;
        }
        case_free(&test_case);
    }
    return 0;
}
