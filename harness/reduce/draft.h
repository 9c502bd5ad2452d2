/* A candidate in the making. A pass walks over the case, and asks draft_takes at each place where it could edit. The
 * reducer runs it once with every answer "no" to count those places, and then with a range of them chosen. */
#pragma once

#include "fuzz/model/model.h"
#include "harness/reduce/facts.h"

typedef struct {
    Arena arena;   /* for what becomes part of the model */
    Arena scratch; /* for the rest */
    /* A class's `verbatim` holds its current bytes until it is edited. */
    CaseModel model;
    const char *entry_class;
    const Facts *facts;
    int variant;             /* the pass's, from its table */
    size_t next, first, end; /* the place that is asked about next, and the chosen ones */
} Draft;

static inline bool draft_takes(Draft *draft) {
    size_t place = draft->next++;
    return place >= draft->first && place < draft->end;
}

/* Returns the class as a copy that may be edited, which then stands in the model. */
ClassModel *draft_edit_class(Draft *draft, size_t index);

/* Whether the reader could make a model of the class, beyond its name and bytes. */
static inline bool class_has_model(const ClassModel *klass) { return klass->major_version || klass->super_name; }

/* Whether the method's stack map is the writer's to work out. If not, the map or unreachable code may be the defect. */
static inline bool code_is_regular(const CodeModel *code) { return code->stack_map == STACK_MAP_COMPUTED; }

bool draft_is_entry(const Draft *draft, const ClassModel *klass);
bool draft_is_main(const Draft *draft, const ClassModel *klass, const MemberModel *method);
static inline bool method_is_constructor(const MemberModel *method) { return g_str_equal(method->name, "<init>"); }

/* The site of a method's first instruction. */
Site method_entry_site(const CaseModel *model, size_t klass, size_t method);

void draft_clear(Draft *draft);

/* A method descriptor with another result: a primitive type, V, or Object for L. */
const char *descriptor_returning(Arena *arena, const char *descriptor, char type);

/* Equal for members that may override each other, or be taken for each other by a reference. */
static inline const char *member_key(Arena *arena, const char *name, const char *descriptor) {
    return arena_format(arena, "%s:%s", name, descriptor);
}
