#include "fuzz/gen/generate.h"

#include "fuzz/gen/calls.h"
#include "fuzz/gen/family.h"
#include "fuzz/gen/scenes.h"
#include "fuzz/model/writer.h"

#include <inttypes.h>

enum { USUAL_REPEATS = 48, HOT_REPEATS = 20000, PARTS_OF_A_PERCENT = 100 };

/* Most often where rules change: 49, 50, 51, 52, 53, 55, and the newest. */
static const uint16_t versions[] = {45, 46, 47, 48, 49, 49, 49, 50, 50, 51, 51, 52, 52, 52, 53,
                                    54, 55, 55, 55, 56, 57, 58, 59, 60, 61, 61, 61, 61, 61, 61};

/* A feature is allowed only with all that it needs, and turns on what it brings. Both come before it in the table. */
static const struct {
    FeatureSet needs, brings;
} relations[FEATURE_COUNT] = {
    [FEATURE_IRREDUCIBLE] = {.brings = NEEDS(LOOPS)},
    [FEATURE_SUBCLASSES] = {.brings = NEEDS(OBJECTS) | NEEDS(CALLS)},
    [FEATURE_INTERFACES] = {.brings = NEEDS(OBJECTS) | NEEDS(CALLS)},
    [FEATURE_UNBALANCED] = {.needs = NEEDS(MONITORS) | NEEDS(CALLS)},
    [FEATURE_LIBRARY_RUNS] = {.brings = NEEDS(LONGS) | NEEDS(FLOATS) | NEEDS(ARRAYS) | NEEDS(STRINGS) | NEEDS(LIBRARY)},
    [FEATURE_IDIOMS] = {.needs = NEEDS(BRANCHES) | NEEDS(EXCEPTIONS) | NEEDS(STATICS) | NEEDS(CALLS) | NEEDS(STRINGS),
                        .brings = NEEDS(LONGS) | NEEDS(FLOATS) | NEEDS(ARRAYS) | NEEDS(OBJECTS) | NEEDS(LIBRARY)},
    [FEATURE_HIERARCHIES] = {.needs = NEEDS(SUBCLASSES) | NEEDS(STATICS)},
    [FEATURE_LOADERS] = {.needs = NEEDS(HIERARCHIES) | NEEDS(LIBRARY) | NEEDS(STRINGS) | NEEDS(ARRAYS)},
    [FEATURE_HANDLES] = {.needs = NEEDS(CALLS)},
    [FEATURE_INVOKEDYNAMIC] = {.needs = NEEDS(HANDLES) | NEEDS(STATICS)},
    [FEATURE_COLLECTION] = {.needs = NEEDS(STATICS) | NEEDS(CALLS) | NEEDS(LIBRARY),
                            .brings = NEEDS(ARRAYS) | NEEDS(OBJECTS)},
    [FEATURE_CONDY] = {.needs = NEEDS(HANDLES) | NEEDS(STATICS)},
};

static void choose_features(Program *program, const GenOptions *options) {
    program->version = options->class_version ? options->class_version : PICK(program, versions);
    program->mixes_versions = !options->class_version;
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
        const FeatureInfo *info = &feature_table[feature];
        if (program->version < info->oldest || program->version > info->newest) continue;
        if (options->without & FEATURE_BIT(feature)) continue;
        if (!allows_all(program, relations[feature].needs | relations[feature].brings)) continue;
        program->allowed |= FEATURE_BIT(feature);
        if (random_below(program->random, 100 * PARTS_OF_A_PERCENT) < info->percent * PARTS_OF_A_PERCENT ||
            options->with & FEATURE_BIT(feature))
            program->features |= FEATURE_BIT(feature) | relations[feature].brings;
    }
    if (options->hot_loops) program->features |= NEEDS(LOOPS);
    program->features &= program->allowed;
}

static void add_initialiser(Program *program, const Type *owner) {
    static const Routine initialiser = {
        .result = &void_type, .access = ACC_STATIC, .name = "<clinit>", .descriptor = "()V"};
    Body body;
    body_open(&body, program, owner, &initialiser, 20);
    fill_body(&body);
}

static void add_ordinary_methods(Program *program, int size) {
    int count = BETWEEN(program, 1, 3);
    for (int i = 0; i < count; i++) add_entry(program, CHANCE(program, 15) ? 15 : size / count);
    if (uses(program, FEATURE_STATICS) && CHANCE(program, 15))
        add_initialiser(program, program->family.count ? PICK_ITEM(program, program->family) : program->host);
}

static const struct {
    Feature feature;
    void (*add)(Program *program);
} scenes[] = {
    {FEATURE_COLLECTION, add_collections},         {FEATURE_HIERARCHIES, add_linkage_probes},
    {FEATURE_UNBALANCED, add_unbalanced_monitors}, {FEATURE_HANDLES, add_handle_call},
    {FEATURE_INVOKEDYNAMIC, add_dynamic_call},     {FEATURE_CONDY, add_dynamic_constant},
    {FEATURE_IDIOMS, add_idiom_methods},           {FEATURE_LOADERS, add_loaders},
};

static void add_valid_parts(Program *program) {
    program->array_length = 2 << BETWEEN(program, 0, 2);
    program->spare_routines = BETWEEN(program, 1, 3);
    add_family(program);
    plan_constructs(program);
    int size = BETWEEN(program, 50, 200);
    if (uses(program, FEATURE_LIBRARY) && allows(program, FEATURE_STRINGS) && CHANCE(program, 50))
        add_library_warm_up(program);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        if (!uses(program, scenes[i].feature)) continue;
        scenes[i].add(program);
        size /= 2;
    }
    add_ordinary_methods(program, size);
}

/* A class that is refused runs nothing, so little is put beside what may get it refused. */
static GenInfo add_parts(Program *program) {
    GenInfo info = {.kind = GEN_VALID, .class_version = program->version, .features = program->features};
    program->host = add_class(program, "", ACC_PUBLIC | (CHANCE(program, 85) ? ACC_SUPER : 0), NULL);
    if (uses(program, FEATURE_QUIRKS)) {
        info.kind = GEN_BROKEN_RULE;
        info.change = add_quirk(program);
    } else if (uses(program, FEATURE_LIMITS)) {
        if (CHANCE(program, 35)) add_valid_parts(program);
        info.kind = GEN_LIMIT_PROBE;
        info.change = add_limit_probe(program);
    } else {
        add_valid_parts(program);
    }
    return info;
}

GenInfo gen_case(uint64_t seed, const GenOptions *options, Case *out) {
    Arena arena = {0};
    Random random = {seed};
    random.state = random_bits(&random);
    Program program = {
        .arena = &arena, .random = &random, .most_repeats = options->hot_loops ? HOT_REPEATS : USUAL_REPEATS};
    choose_features(&program, options);
    GenInfo info = add_parts(&program);
    ModelError error;
    if (!model_write(&program.model, NULL, out, &error))
        fatal("the generator cannot write the case of seed %" PRIu64 ": %s", seed, error.message);
    arena_free(&arena);
    return info;
}

uint64_t gen_case_seed(uint64_t campaign_seed, uint64_t index) {
    Random campaign = {campaign_seed};
    return random_bits(&campaign) + index;
}
