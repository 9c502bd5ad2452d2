#include "fuzz/model/reader.h"

#include "fuzz/model/attribute_reader.h"
#include "fuzz/model/code_reader.h"

typedef struct {
    PoolReader pool;
    Arena *arena, *scratch;
    const uint8_t *data;
    ClassModel *klass;
} ClassReader;

static MemberModel *read_member(ClassReader *self, const Part *part) {
    const uint8_t *header = self->data + part->start;
    MemberModel *member = ARENA_NEW(self->arena, MemberModel, 1);
    member->access = read_u2(header);
    member->name = read_text(&self->pool, read_u2(header + 2), CONSTANT_Utf8);
    member->descriptor = read_text(&self->pool, read_u2(header + 4), CONSTANT_Utf8);
    if (!member->name || !member->descriptor) return NULL;
    VEC_FOREACH (attribute, part->attributes.parts) {
        if (attribute->is_code && !member->code) {
            read_attribute_name(&self->pool, attribute);
            member->code = read_code(&self->pool, self->scratch, self->klass->name, member, attribute);
            if (!member->code) return NULL;
        } else if (!read_attribute(&self->pool, attribute, &member->attributes)) {
            return NULL;
        }
    }
    return member;
}

static bool read_members(ClassReader *self, const PartTable *table, MemberList *members) {
    VEC_FOREACH (part, table->parts) {
        MemberModel *member = read_member(self, part);
        if (!member) return false;
        LIST_PUSH(self->arena, *members, member);
    }
    return true;
}

static bool read_header(ClassReader *self, const Outline *outline) {
    ClassModel *klass = self->klass;
    const uint8_t *header = self->data + outline->header_at;
    klass->minor_version = read_u2(self->data + 4);
    klass->major_version = read_u2(self->data + 6);
    klass->access = read_u2(header);
    klass->name = read_text(&self->pool, read_u2(header + 2), CONSTANT_Class);
    klass->super_name = read_text(&self->pool, read_u2(header + 4), CONSTANT_Class);
    VEC_FOREACH (part, outline->interfaces.parts) {
        const char *name = read_text(&self->pool, read_u2(self->data + part->start), CONSTANT_Class);
        if (!name) return false;
        LIST_PUSH(self->arena, klass->interfaces, name);
    }
    return read_u4(self->data) == CLASS_MAGIC && klass->name && (klass->super_name || !read_u2(header + 4));
}

/* An entry that nothing uses is still checked by a JVM. Texts come last, when those inside other entries are known. */
static bool read_spare_constants(ClassReader *self, const Outline *outline, bool texts) {
    for (uint32_t index = 1; index < outline->constants.parts.count; index++) {
        ConstantTag tag = outline_tag(outline, index);
        if (tag == CONSTANT_Unusable || (tag == CONSTANT_Utf8) != texts || was_read(&self->pool, index)) continue;
        const Symbol *symbol = read_symbol(&self->pool, index);
        if (!symbol) return false;
        LIST_PUSH(self->arena, self->klass->spare_constants, symbol);
    }
    return true;
}

static bool read_class(ClassReader *self, const Outline *outline) {
    ClassModel *klass = self->klass;
    if (!read_header(self, outline) || !read_members(self, &outline->fields, &klass->fields) ||
        !read_members(self, &outline->methods, &klass->methods))
        return false;
    VEC_FOREACH (part, outline->attributes.parts)
        if (part != self->pool.bootstrap_attribute && !read_attribute(&self->pool, part, &klass->attributes))
            return false;
    return read_spare_constants(self, outline, false) && read_spare_constants(self, outline, true);
}

ClassModel *model_read_class(Arena *arena, Bytes bytes) {
    Arena scratch = {0};
    Outline outline = outline_class(&scratch, bytes);
    ClassModel *klass = NULL;
    if (outline.complete) {
        klass = ARENA_NEW(arena, ClassModel, 1);
        ClassReader reader = {pool_reader_open(arena, &scratch, &outline), arena, &scratch, bytes.data, klass};
        if (!read_class(&reader, &outline)) klass = NULL;
    }
    arena_free(&scratch);
    return klass;
}

ClassModel *model_read_entry(Arena *arena, const CaseClass *entry) {
    ClassModel *klass = model_read_class(arena, entry->bytes);
    if (!klass) klass = arena_copy(arena, &(ClassModel){.verbatim = entry->bytes}, sizeof *klass);
    if (klass->name && strcmp(klass->name, entry->name) != 0) klass->declared_name = klass->name;
    klass->name = entry->name;
    return klass;
}

CaseModel model_read(Arena *arena, const Case *test_case) {
    CaseModel model = {0};
    VEC_FOREACH (entry, test_case->classes) {
        ClassModel *klass = model_read_entry(arena, entry);
        LIST_PUSH(arena, model.classes, klass);
    }
    return model;
}
