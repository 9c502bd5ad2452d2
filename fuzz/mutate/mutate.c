#include "fuzz/mutate/mutate.h"

#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"
#include "fuzz/mutate/breach/breach.h"
#include "fuzz/mutate/edit.h"
#include "fuzz/mutate/fuel.h"
#include "fuzz/mutate/raw.h"
#include "fuzz/mutate/transplant.h"

enum { RAW_PERCENT = 6, TWIN_PERCENT = 35 };

static const MutationTable *const tables[] = {&value_mutations,  &flow_mutations,   &call_mutations,
                                              &splice_mutations, &defect_mutations, &declaration_mutations};

static const Mutation *pick_mutation(Random *random, bool plain_only) {
    const Mutation *chosen = NULL;
    int total = 0;
    for (size_t table = 0; table < COUNT_OF(tables); table++) {
        for (const Mutation *row = tables[table]->rows; row < tables[table]->rows + tables[table]->count; row++) {
            if (plain_only && !row->plain) continue;
            total += row->weight;
            if (random_below(random, total) < row->weight) chosen = row;
        }
    }
    return chosen;
}

static bool is_editable(const ClassModel *klass) {
    return !klass->verbatim.data && strcmp(klass->name, FUEL_CLASS) != 0;
}

/* A method's chance goes with its length. */
static bool pick_place(Edit *edit, EditScope scope) {
    size_t total = 0;
    VEC_FOREACH (klass, edit->model.classes) {
        if (!is_editable(*klass)) continue;
        if (scope == EDIT_CLASS) {
            if (random_below(edit->random, ++total) == 0) edit->klass = *klass;
            continue;
        }
        VEC_FOREACH (method, (*klass)->methods) {
            size_t weight = (*method)->code ? (*method)->code->insns.count : 0;
            total += weight;
            if ((size_t)random_below(edit->random, total) >= weight) continue;
            edit->klass = *klass;
            edit->method = *method;
        }
    }
    return edit->klass != NULL;
}

static bool replace_by_model(Case *test_case, const CaseModel *model) {
    Case written = {0};
    bool is_written = model_write(model, NULL, &written, NULL);
    case_free(is_written ? test_case : &written);
    if (is_written) *test_case = written;
    return is_written;
}

static bool apply(const Mutation *mutation, Edit *edit) {
    if (!pick_place(edit, mutation->scope)) return false;
    if (mutation->scope != EDIT_TYPED) return mutation->apply(edit);
    CaseHierarchy hierarchy = case_hierarchy_open(&edit->model, NULL);
    bool applied =
        code_types(edit->arena, &hierarchy, edit->klass, edit->method, &edit->types) && mutation->apply(edit);
    case_hierarchy_close(&hierarchy);
    code_recompute(edit->method->code);
    return applied;
}

static bool write_edit(Case *test_case, const Edit *edit) {
    VEC_FOREACH (klass, edit->model.classes)
        if (*klass != edit->klass && !(*klass)->verbatim.data)
            (*klass)->verbatim = case_find(test_case, (*klass)->name)->bytes;
    return replace_by_model(test_case, &edit->model);
}

static const char *mutate_model(Case *test_case, const Mutation *mutation, Random *random,
                                const MutateOptions *options) {
    Arena arena = {0};
    Edit edit = {.arena = &arena, .random = random, .options = options, .model = model_read(&arena, test_case)};
    bool mutated = apply(mutation, &edit) && write_edit(test_case, &edit);
    arena_free(&arena);
    return mutated ? mutation->name : NULL;
}

/* A class's version is left alone where the user has set one. */
static bool mutate_raw(Case *test_case, Random *random, uint16_t version) {
    CaseClass *member = &RANDOM_ITEM(random, test_case->classes);
    Output file = {0};
    put_bytes(&file, member->bytes.data, member->bytes.length);
    mutate_bytes(&file, random);
    bool suits =
        file.count >= 8 && (!version || read_u2(file.items + 6) == version) && strcmp(member->name, FUEL_CLASS) != 0;
    if (suits) member->bytes = (Bytes){arena_copy(&test_case->arena, file.items, file.count), file.count};
    VEC_FREE(file);
    return suits;
}

const char *mutate_case(Case *test_case, Random *random, const MutateOptions *options) {
    bool plain_only = options->generator.without != 0;
    if (!test_case->classes.count) return NULL;
    if (!plain_only && random_percent(random, RAW_PERCENT))
        return mutate_raw(test_case, random, options->generator.class_version) ? "change-bytes" : NULL;
    return mutate_model(test_case, pick_mutation(random, plain_only), random, options);
}

const char *splice_case(Case *test_case, Random *random, const MutateOptions *options) {
    return mutate_model(test_case, &splice_mutations.rows[random_below(random, splice_mutations.count)], random,
                        options);
}

const char *add_breach(Case *test_case, Random *random, const MutateOptions *options) {
    uint16_t version = options->generator.class_version;
    const Breach *breach = breach_pick(random, version);
    breach_apply(breach, !random_percent(random, TWIN_PERCENT), version, random, test_case);
    return rule_info(breach->rule).id;
}

bool case_from_donors(Case *out, Random *random, const MutateOptions *options) {
    Arena arena = {0};
    CaseModel model = {0};
    uint16_t version = options->generator.class_version;
    const ClassModel *donor = model_read_class(&arena, RANDOM_ITEM(random, options->donors->classes).bytes);
    bool made = donor != NULL;
    if (made) {
        if (!version)
            version = donor->major_version < OLDEST_CLASS_VERSION || donor->major_version > NEWEST_CLASS_VERSION
                          ? NEWEST_CLASS_VERSION
                          : donor->major_version;
        ClassModel *host = model_add_class(&arena, &model, version, ACC_PUBLIC | ACC_SUPER, "T0", OBJECT_CLASS);
        made = transplant_method(&arena, random, donor, host) && replace_by_model(out, &model);
    }
    arena_free(&arena);
    return made;
}

static bool remove_numbered(CaseModel *model, size_t number) {
    for (size_t i = model->classes.count; i-- > 0;) {
        ClassModel *klass = model->classes.items[i];
        if (strcmp(klass->name, FUEL_CLASS) == 0) continue;
        if (i > 0 && number-- == 0) {
            LIST_REMOVE(model->classes, i);
            return true;
        }
        MemberList *members = number < klass->methods.count ? &klass->methods : &klass->fields;
        if (members == &klass->fields) number -= klass->methods.count;
        if (number < members->count) {
            size_t index = members->count - 1 - number;
            LIST_REMOVE(*members, index);
            return true;
        }
        number -= members->count;
    }
    return false;
}

bool trim_case(Case *test_case, size_t number) {
    Arena arena = {0};
    CaseModel model = model_read(&arena, test_case);
    bool trimmed = remove_numbered(&model, number) && replace_by_model(test_case, &model);
    arena_free(&arena);
    return trimmed;
}
