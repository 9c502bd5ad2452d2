/* Passes over attributes, debug tables and the constants that nothing uses. */
#include "harness/reduce/passes.h"

static void drop_member_attributes(Draft *draft, MemberList *members) {
    VEC_FOREACH (member, *members) {
        LIST_KEEP(attribute, (*member)->attributes, !draft_takes(draft));
        CodeModel *code = (*member)->code;
        if (!code) continue;
        LIST_KEEP(attribute, code->attributes, !draft_takes(draft));
        LIST_KEEP(line, code->lines, !draft_takes(draft));
        LIST_KEEP(variable, code->variables, !draft_takes(draft));
    }
}

void drop_attributes(Draft *draft, ClassModel *klass) {
    LIST_KEEP(attribute, klass->attributes, !draft_takes(draft));
    LIST_KEEP(constant, klass->spare_constants, !draft_takes(draft));
    drop_member_attributes(draft, &klass->fields);
    drop_member_attributes(draft, &klass->methods);
}

/* Of a body that is a count and then rows of one size; or 0. */
static size_t row_size(const AttributeModel *attribute) {
    size_t count = attribute->body.count > 2 ? read_u2(attribute->body.items) : 0;
    return count && (attribute->body.count - 2) % count == 0 ? (attribute->body.count - 2) / count : 0;
}

static void cut_body(Draft *draft, AttributeModel *attribute) {
    bool by_rows = draft->variant == CUT_ROWS;
    size_t unit = by_rows ? row_size(attribute) : 1, length = attribute->body.count, kept = by_rows ? 2 : 0;
    if (!unit) return;
    AttributeModel shorter = {.name = attribute->name};
    shorter.body.items = arena_copy(&draft->arena, attribute->body.items, length);
    for (size_t at = kept, use = 0; at < length; at += unit) {
        bool stays = !draft_takes(draft);
        for (; use < attribute->uses.count && attribute->uses.items[use].offset < at + unit; use++) {
            SymbolUse moved = attribute->uses.items[use];
            moved.offset -= (uint32_t)(at - kept);
            if (stays) LIST_PUSH(&draft->arena, shorter.uses, moved);
        }
        if (stays) memcpy(shorter.body.items + kept, attribute->body.items + at, unit);
        if (stays) kept += unit;
    }
    if (kept == length) return;
    if (by_rows) store_u2(shorter.body.items, (uint32_t)((kept - 2) / unit));
    shorter.body.count = shorter.body.capacity = kept;
    *attribute = shorter;
}

/* A program's attributes are well-formed, and cutting bytes would only break them. */
static void cut_bodies(Draft *draft, AttributeList *attributes) {
    VEC_FOREACH (attribute, *attributes)
        if (draft->variant == CUT_ROWS || !draft->entry_class) cut_body(draft, attribute);
}

static void cut_member_attributes(Draft *draft, MemberList *members) {
    VEC_FOREACH (member, *members) {
        cut_bodies(draft, &(*member)->attributes);
        if ((*member)->code) cut_bodies(draft, &(*member)->code->attributes);
    }
}

void cut_attributes(Draft *draft, ClassModel *klass) {
    cut_bodies(draft, &klass->attributes);
    cut_member_attributes(draft, &klass->fields);
    cut_member_attributes(draft, &klass->methods);
}
