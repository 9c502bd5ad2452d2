#include "fuzz/model/model.h"

ClassModel *model_add_class(Arena *arena, CaseModel *model, uint16_t major_version, uint16_t access, const char *name,
                            const char *super_name) {
    ClassModel *klass = ARENA_NEW(arena, ClassModel, 1);
    *klass = (ClassModel){.name = name, .major_version = major_version, .access = access, .super_name = super_name};
    /* Before 45.3 the Code attribute had narrower fields. */
    if (major_version == OLDEST_CLASS_VERSION) klass->minor_version = 3;
    LIST_PUSH(arena, model->classes, klass);
    return klass;
}

static MemberModel *add_member(Arena *arena, MemberList *members, uint16_t access, const char *name,
                               const char *descriptor) {
    MemberModel *member = ARENA_NEW(arena, MemberModel, 1);
    *member = (MemberModel){.access = access, .name = name, .descriptor = descriptor};
    LIST_PUSH(arena, *members, member);
    return member;
}

MemberModel *model_add_field(Arena *arena, ClassModel *klass, uint16_t access, const char *name,
                             const char *descriptor) {
    return add_member(arena, &klass->fields, access, name, descriptor);
}

MemberModel *model_add_method(Arena *arena, ClassModel *klass, uint16_t access, const char *name,
                              const char *descriptor) {
    MemberModel *method = add_member(arena, &klass->methods, access, name, descriptor);
    if (!(access & (ACC_ABSTRACT | ACC_NATIVE))) method->code = ARENA_NEW(arena, CodeModel, 1);
    return method;
}

ClassModel *model_find_class(const CaseModel *model, const char *name) {
    VEC_FOREACH (klass, model->classes)
        if (strcmp((*klass)->name, name) == 0) return *klass;
    return NULL;
}

MemberModel *model_find_member(const MemberList *members, const char *name, const char *descriptor) {
    VEC_FOREACH (member, *members)
        if (strcmp((*member)->name, name) == 0 && strcmp((*member)->descriptor, descriptor) == 0) return *member;
    return NULL;
}

static void unshare_attributes(Arena *arena, AttributeList *attributes) {
    LIST_UNSHARE(arena, *attributes);
    VEC_FOREACH (attribute, *attributes) {
        LIST_UNSHARE(arena, attribute->body);
        LIST_UNSHARE(arena, attribute->uses);
    }
}

static CodeModel *copy_code(Arena *arena, const CodeModel *original) {
    CodeModel *code = arena_copy(arena, original, sizeof *original);
    LIST_UNSHARE(arena, code->insns);
    LIST_UNSHARE(arena, code->handlers);
    LIST_UNSHARE(arena, code->lines);
    LIST_UNSHARE(arena, code->variables);
    LIST_UNSHARE(arena, code->frames);
    VEC_FOREACH (frame, code->frames) {
        LIST_UNSHARE(arena, frame->locals);
        LIST_UNSHARE(arena, frame->stack);
    }
    unshare_attributes(arena, &code->attributes);
    return code;
}

MemberModel *model_copy_member(Arena *arena, const MemberModel *member) {
    MemberModel *copy = arena_copy(arena, member, sizeof *member);
    if (member->code) copy->code = copy_code(arena, member->code);
    unshare_attributes(arena, &copy->attributes);
    return copy;
}

static void unshare_members(Arena *arena, MemberList *members) {
    LIST_UNSHARE(arena, *members);
    VEC_FOREACH (member, *members) *member = model_copy_member(arena, *member);
}

ClassModel *model_copy_class(Arena *arena, const ClassModel *klass) {
    ClassModel *copy = arena_copy(arena, klass, sizeof *klass);
    LIST_UNSHARE(arena, copy->interfaces);
    LIST_UNSHARE(arena, copy->spare_constants);
    unshare_members(arena, &copy->fields);
    unshare_members(arena, &copy->methods);
    unshare_attributes(arena, &copy->attributes);
    return copy;
}

void code_recompute(CodeModel *code) {
    code->max_stack = code->max_locals = (Limit){0};
    code->stack_map = STACK_MAP_COMPUTED;
    code->frames.count = 0;
    attribute_remove(&code->attributes, "StackMapTable");
}
