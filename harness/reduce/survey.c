#include "harness/reduce/survey.h"

#include "fuzz/model/reader.h"
#include "fuzz/model/writer.h"

#include <assert.h>

static Draft draft_from(const Draft *base, const Pass *pass, size_t first, size_t end) {
    Draft draft = {.model = base->model,
                   .entry_class = base->entry_class,
                   .facts = base->facts,
                   .variant = pass->variant,
                   .first = first,
                   .end = end};
    LIST_UNSHARE(&draft.scratch, draft.model.classes);
    return draft;
}

static bool writer_reproduces(CaseHierarchy *hierarchy, const ClassModel *original) {
    ClassModel klass = *original;
    Case written = {0};
    Bytes bytes = klass.verbatim;
    klass.verbatim = (Bytes){0};
    bool same = class_has_model(&klass) && model_write_class(hierarchy, &klass, &written) &&
                written.classes.items->bytes.length == bytes.length &&
                memcmp(written.classes.items->bytes.data, bytes.data, bytes.length) == 0;
    case_free(&written);
    return same;
}

static void run_on_bytes(const Pass *pass, Draft *draft, size_t index) {
    assert(draft->model.classes.items);
    ClassModel **klass = &draft->model.classes.items[index];
    Outline outline = outline_class(&draft->scratch, (*klass)->verbatim);
    Output file = {0};
    put_bytes(&file, outline.bytes.data, outline.bytes.length);
    pass->edit_bytes(draft, &outline, &file);
    if (draft->end) {
        CaseClass edited = {(*klass)->name, {arena_copy(&draft->arena, file.items, file.count), file.count}};
        *klass = model_read(&draft->arena, &(Case){.classes = {&edited, 1, 1}}).classes.items[0];
        (*klass)->verbatim = edited.bytes;
    }
    VEC_FREE(file);
}

static void run_at(const Pass *pass, Draft *draft, CaseHierarchy *hierarchy, Site site) {
    if (pass->edit_case) pass->edit_case(draft);
    if (pass->edit_class) pass->edit_class(draft, draft->model.classes.items[site.klass]);
    if (pass->edit_bytes) run_on_bytes(pass, draft, site.klass);
    if (pass->edit_code) {
        CodeEdit edit = code_edit_begin(draft, hierarchy, site);
        pass->edit_code(&edit);
        code_edit_finish(&edit);
    }
}

static void count_at(Survey *survey, const Pass *pass, const Draft *base, CaseHierarchy *hierarchy, Site site) {
    /* With nothing chosen nothing is edited, so the list of classes needs no copy. */
    Draft draft = {
        .model = base->model, .entry_class = base->entry_class, .facts = base->facts, .variant = pass->variant};
    run_at(pass, &draft, hierarchy, site);
    if (draft.next) VEC_PUSH(survey->stretches, (Stretch){site, survey->places, survey->places + draft.next});
    survey->places += draft.next;
    draft_clear(&draft);
}

void survey_take(Survey *survey, const Pass *pass, const Draft *base) {
    CaseHierarchy hierarchy = case_hierarchy_open(&base->model, NULL);
    survey->places = survey->stretches.count = 0;
    if (pass->edit_case) count_at(survey, pass, base, &hierarchy, (Site){0});
    for (uint32_t i = 0; !pass->edit_case && i < base->model.classes.count; i++) {
        const ClassModel *klass = base->model.classes.items[i];
        if ((pass->edit_class && class_has_model(klass)) || (pass->edit_bytes && !writer_reproduces(&hierarchy, klass)))
            count_at(survey, pass, base, &hierarchy, (Site){i, 0, 0});
        for (uint32_t j = 0; pass->edit_code && j < klass->methods.count; j++)
            if (klass->methods.items[j]->code) count_at(survey, pass, base, &hierarchy, (Site){i, j, 0});
    }
    case_hierarchy_close(&hierarchy);
}

Draft survey_edit(const Survey *survey, const Pass *pass, const Draft *base, size_t first, size_t end) {
    CaseHierarchy hierarchy = case_hierarchy_open(&base->model, NULL);
    Draft draft = draft_from(base, pass, first, end);
    VEC_FOREACH (stretch, survey->stretches) {
        if (stretch->end <= first || stretch->first >= end) continue;
        if (pass->edit_class || pass->edit_code) draft_edit_class(&draft, stretch->site.klass);
        draft.next = stretch->first;
        run_at(pass, &draft, &hierarchy, stretch->site);
    }
    case_hierarchy_close(&hierarchy);
    return draft;
}
