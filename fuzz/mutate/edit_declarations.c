/* Mutations of classes, members and attributes, which bear on loading, linking and the choice of a method. */
#include "fuzz/mutate/edit.h"

static MemberList *any_members(Edit *edit) {
    MemberList *members = random_percent(edit->random, 30) ? &edit->klass->fields : &edit->klass->methods;
    return members->count ? members : NULL;
}

static bool change_visibility(Edit *edit) {
    static const uint16_t levels[] = {0, ACC_PUBLIC, ACC_PROTECTED, ACC_PRIVATE};
    MemberList *members = any_members(edit);
    if (!members) return false;
    MemberModel *member = RANDOM_ITEM(edit->random, *members);
    member->access = (member->access & ~(ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)) | RANDOM_PICK(edit->random, levels);
    return true;
}

static bool flip_flag(Edit *edit) {
    MemberList *members = random_percent(edit->random, 70) ? any_members(edit) : NULL;
    uint16_t flag = 1U << random_below(edit->random, 16);
    if (!members) {
        edit->klass->access ^= flag;
        return true;
    }
    MemberModel *member = RANDOM_ITEM(edit->random, *members);
    member->access ^= flag;
    if (member->access & (ACC_ABSTRACT | ACC_NATIVE)) member->code = NULL;
    return true;
}

static bool change_version(Edit *edit) {
    if (edit->options->generator.class_version) return false;
    edit->klass->major_version = random_between(edit->random, OLDEST_CLASS_VERSION, NEWEST_CLASS_VERSION);
    edit->klass->minor_version = edit->klass->major_version == OLDEST_CLASS_VERSION ? 3 : 0;
    if (random_percent(edit->random, 20)) return true;
    VEC_FOREACH (method, edit->klass->methods)
        if ((*method)->code) code_recompute((*method)->code);
    return true;
}

/* Its constructors go on calling those of the superclass. */
static void change_superclass(Edit *edit, const char *name) {
    ClassModel *klass = edit->klass;
    VEC_FOREACH (method, klass->methods) {
        if (!(*method)->code || !klass->super_name || strcmp((*method)->name, "<init>") != 0) continue;
        VEC_FOREACH (insn, (*method)->code->insns) {
            const Symbol *call =
                insn->opcode == OP_invokespecial && tag_is_member(insn->symbol->tag) ? insn->symbol : NULL;
            if (call && strcmp(call->text, klass->super_name) == 0)
                insn->symbol = symbol_member(edit->arena, call->tag, name, call->name, call->descriptor);
        }
    }
    klass->super_name = name;
}

static bool change_supertypes(Edit *edit) {
    ClassModel *klass = edit->klass;
    const ClassModel *other = RANDOM_ITEM(edit->random, edit->model.classes);
    if (other == klass && klass->interfaces.count)
        klass->interfaces.count--;
    else if (other == klass)
        return false;
    else if (other->access & ACC_INTERFACE)
        LIST_PUSH(edit->arena, klass->interfaces, other->name);
    else
        change_superclass(edit, other->name);
    return true;
}

/* A member of the same name in another class overrides or hides it, or conflicts with it. */
static bool redeclare_member(Edit *edit) {
    MemberList *members = any_members(edit);
    ClassModel *other = RANDOM_ITEM(edit->random, edit->model.classes);
    if (!members || other->verbatim.data) return false;
    const MemberModel *member = RANDOM_ITEM(edit->random, *members);
    bool is_field = members == &edit->klass->fields;
    if (model_find_member(is_field ? &other->fields : &other->methods, member->name, member->descriptor)) return false;
    edit->klass = other;
    if (is_field) return model_add_field(edit->arena, other, member->access, member->name, member->descriptor) != NULL;
    if (*member->name == '<') return false;
    uint16_t access = (member->access & ~ACC_ABSTRACT) | (random_percent(edit->random, 20) ? ACC_ABSTRACT : 0);
    Builder code = {edit->arena, model_add_method(edit->arena, other, access, member->name, member->descriptor)->code};
    if (!code.code) return true;
    emit(&code, OP_aconst_null);
    emit(&code, OP_athrow);
    return true;
}

static bool drop_member(Edit *edit) {
    MemberList *members = any_members(edit);
    if (!members) return false;
    size_t index = random_below(edit->random, members->count);
    LIST_REMOVE(*members, index);
    return true;
}

static bool drop_class(Edit *edit) {
    LIST_KEEP(klass, edit->model.classes, *klass != edit->klass);
    return edit->model.classes.count > 0;
}

static AttributeList *any_attributes(Edit *edit) {
    MemberList *members = random_percent(edit->random, 50) ? any_members(edit) : NULL;
    return members ? &RANDOM_ITEM(edit->random, *members)->attributes : &edit->klass->attributes;
}

static bool move_attribute(Edit *edit) {
    AttributeList *from = any_attributes(edit), *to = any_attributes(edit);
    if (!from->count) return false;
    size_t index = random_below(edit->random, from->count);
    AttributeModel attribute = from->items[index];
    if (random_percent(edit->random, 50))
        LIST_REMOVE(*from, index);
    else
        LIST_PUSH(edit->arena, *to, attribute);
    return true;
}

static const Mutation rows[] = {
    {"change-visibility", 2, EDIT_CLASS, true, change_visibility},
    {"flip-flag", 3, EDIT_CLASS, false, flip_flag},
    {"change-version", 2, EDIT_CLASS, false, change_version},
    {"change-supertypes", 2, EDIT_CLASS, false, change_supertypes},
    {"redeclare-member", 2, EDIT_CLASS, false, redeclare_member},
    {"drop-member", 3, EDIT_CLASS, true, drop_member},
    {"drop-class", 2, EDIT_CLASS, true, drop_class},
    {"move-attribute", 1, EDIT_CLASS, true, move_attribute},
};
const MutationTable declaration_mutations = {rows, COUNT_OF(rows)};
