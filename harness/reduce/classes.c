/* Passes over classes and members. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "fuzz/model/rename.h"
#include "vm/classfile/descriptor.h"

void drop_classes(Draft *draft) {
    LIST_KEEP(klass, draft->model.classes, draft_is_entry(draft, *klass) || !draft_takes(draft));
}

typedef struct {
    const char *from, *to;
} Merge;

static const char *merged_name(void *user, const char *name) {
    const Merge *merge = user;
    return g_str_equal(name, merge->from) ? merge->to : NULL;
}

static void move_members(Draft *draft, const MemberList *from, MemberList *to) {
    VEC_FOREACH (member, *from)
        if (!model_find_member(to, (*member)->name, (*member)->descriptor)) LIST_PUSH(&draft->arena, *to, *member);
}

static void merge_class(Draft *draft, size_t index, const char *host_name) {
    CaseModel *model = &draft->model;
    Merge merge = {model->classes.items[index]->name, host_name};
    const ClassModel *guest = draft_edit_class(draft, index);
    for (size_t i = 0; i < model->classes.count; i++)
        class_rename(&draft->arena, draft_edit_class(draft, i), &(Renamer){&merge, merged_name, NULL});
    LIST_REMOVE(model->classes, index);
    ClassModel *host = model_find_class(model, host_name);
    move_members(draft, &guest->fields, &host->fields);
    move_members(draft, &guest->methods, &host->methods);
}

/* A class goes into its superclass, or if that is not the case's into the entry or the first class. One at a time. */
void merge_classes(Draft *draft) {
    enum { MOST_CLASSES = 64 };
    const CaseModel *model = &draft->model;
    for (size_t i = 0; i < model->classes.count && model->classes.count <= MOST_CLASSES; i++) {
        const ClassModel *klass = model->classes.items[i];
        const ClassModel *host = klass->super_name ? model_find_class(model, klass->super_name) : NULL;
        if (!host) host = draft->entry_class ? model_find_class(model, draft->entry_class) : model->classes.items[0];
        if (!host || host == klass || !class_has_model(klass) || !class_has_model(host) ||
            draft_is_entry(draft, klass) || !draft_takes(draft))
            continue;
        merge_class(draft, i, host->name);
        return;
    }
}

void drop_methods(Draft *draft, ClassModel *klass) {
    LIST_KEEP(method, klass->methods, draft_is_main(draft, klass, *method) || !draft_takes(draft));
}

void drop_fields(Draft *draft, ClassModel *klass) { LIST_KEEP(field, klass->fields, !draft_takes(draft)); }

void empty_method(Draft *draft, const ClassModel *klass, MemberModel *method) {
    *method->code = (CodeModel){0};
    Builder builder = {&draft->arena, method->code};
    if (method_is_constructor(method) && klass->super_name) {
        emit_load(&builder, 'L', 0);
        emit_member(&builder, OP_invokespecial, klass->super_name, "<init>", "()V");
    }
    emit_zero_return(&builder, *descriptor_result(method->descriptor));
}

void empty_methods(Draft *draft, ClassModel *klass) {
    enum { SHORT_ENOUGH = 3 };
    VEC_FOREACH (method, klass->methods)
        if ((*method)->code && is_method_descriptor((*method)->descriptor) &&
            (*method)->code->insns.count > SHORT_ENOUGH && draft_takes(draft))
            empty_method(draft, klass, *method);
}

/* A call of the old superclass's constructor becomes one of Object's, after its arguments are popped. */
static void construct_object_instead(Draft *draft, const ClassModel *klass, CodeModel *code) {
    InsnList old = code->insns;
    Builder builder = {&draft->arena, code};
    code->insns = (InsnList){0};
    VEC_FOREACH (insn, old) {
        if (insn->opcode != OP_invokespecial || !tag_is_member(insn->symbol->tag) ||
            !g_str_equal(insn->symbol->name, "<init>") || !g_str_equal(insn->symbol->text, klass->super_name) ||
            !is_method_descriptor(insn->symbol->descriptor)) {
            emit_insn(&builder, *insn);
            continue;
        }
        size_t at = code->insns.count;
        for (const char *type = insn->symbol->descriptor + 1; *type != ')'; type = descriptor_skip(type))
            LIST_INSERT(builder.arena, code->insns, at, (Insn){.opcode = type_slots(*type) == 2 ? OP_pop2 : OP_pop});
        emit_member(&builder, OP_invokespecial, OBJECT_CLASS, "<init>", "()V");
    }
}

void drop_supertypes(Draft *draft, ClassModel *klass) {
    LIST_KEEP(interface, klass->interfaces, !draft_takes(draft));
    if (!klass->super_name || g_str_equal(klass->super_name, OBJECT_CLASS) || !draft_takes(draft)) return;
    VEC_FOREACH (method, klass->methods)
        if ((*method)->code && method_is_constructor(*method)) construct_object_instead(draft, klass, (*method)->code);
    klass->super_name = OBJECT_CLASS;
}

/* The flags all at once, and then each that differs by itself. */
static void move_flags(Draft *draft, uint16_t *access, uint16_t plain) {
    uint16_t differing = *access ^ plain;
    if (differing && draft_takes(draft)) *access = plain;
    for (unsigned flag = 1; flag < differing; flag <<= 1)
        if (differing & flag && draft_takes(draft)) *access = (*access & ~flag) | (plain & flag);
}

static void simplify_member_flags(Draft *draft, MemberList *members) {
    VEC_FOREACH (member, *members)
        move_flags(draft, &(*member)->access,
                   ACC_PUBLIC | ((*member)->access & (ACC_STATIC | ACC_ABSTRACT | ACC_NATIVE)));
}

void simplify_flags(Draft *draft, ClassModel *klass) {
    move_flags(draft, &klass->access, PLAIN_CLASS_FLAGS);
    if (klass->major_version != PLAIN_VERSION && draft_takes(draft)) {
        klass->major_version = PLAIN_VERSION;
        klass->minor_version = 0;
    }
    simplify_member_flags(draft, &klass->fields);
    simplify_member_flags(draft, &klass->methods);
}
