#include "fuzz/model/rename.h"

#include <glib.h>

typedef struct {
    Arena *arena;
    const Renamer *renamer;
    GString *name;
} Renaming;

/* Each function here returns the very pointer that it was given if nothing changes. */
static const char *renamed_descriptor(Renaming *self, const char *descriptor) {
    if (!descriptor || !self->renamer->class_name) return descriptor;
    for (size_t at = 0;;) {
        const char *start = strchr(descriptor + at, 'L'), *end = start ? strchr(start, ';') : NULL;
        if (!end) return descriptor;
        size_t head = (size_t)(++start - descriptor);
        g_string_append_len(g_string_truncate(self->name, 0), start, end - start);
        const char *name = self->renamer->class_name(self->renamer->user, self->name->str);
        if (name) descriptor = arena_format(self->arena, "%.*s%s%s", (int)head, descriptor, name, end);
        at = head + (name ? strlen(name) : self->name->len);
    }
}

static const char *renamed_class(Renaming *self, const char *name) {
    if (!name || !self->renamer->class_name) return name;
    if (*name == '[') return renamed_descriptor(self, name);
    const char *new_name = self->renamer->class_name(self->renamer->user, name);
    return new_name ? new_name : name;
}

static const char *renamed_member(Renaming *self, const char *owner, const char *name, const char *descriptor) {
    const Renamer *renamer = self->renamer;
    const char *new_name = renamer->member_name ? renamer->member_name(renamer->user, owner, name, descriptor) : NULL;
    return new_name ? new_name : name;
}

static const Symbol *renamed_symbol(Renaming *self, const Symbol *symbol);

static const Symbol *const *renamed_arguments(Renaming *self, const Symbol *symbol) {
    const Symbol **copy = NULL;
    for (size_t i = 0; i < symbol->argument_count; i++) {
        const Symbol *argument = renamed_symbol(self, symbol->arguments[i]);
        if (argument == symbol->arguments[i]) continue;
        if (!copy) copy = arena_copy(self->arena, symbol->arguments, symbol->argument_count * sizeof *copy);
        copy[i] = argument;
    }
    return copy ? copy : symbol->arguments;
}

static const Symbol *renamed_symbol(Renaming *self, const Symbol *symbol) {
    if (!symbol) return NULL;
    Symbol changed = *symbol;
    ConstantTag tag = symbol->tag;
    if (tag_is_member(tag)) changed.name = renamed_member(self, symbol->text, symbol->name, symbol->descriptor);
    if (tag_is_member(tag) || tag == CONSTANT_Class) changed.text = renamed_class(self, symbol->text);
    if (tag == CONSTANT_MethodType || (tag == CONSTANT_Utf8 && is_field_descriptor(symbol->text)))
        changed.text = renamed_descriptor(self, symbol->text);
    changed.descriptor = renamed_descriptor(self, symbol->descriptor);
    changed.target = renamed_symbol(self, symbol->target);
    changed.arguments = renamed_arguments(self, symbol);
    bool same = changed.name == symbol->name && changed.text == symbol->text && changed.target == symbol->target &&
                changed.descriptor == symbol->descriptor && changed.arguments == symbol->arguments;
    return same ? symbol : arena_copy(self->arena, &changed, sizeof changed);
}

static void rename_attributes(Renaming *self, AttributeList *attributes) {
    VEC_FOREACH (attribute, *attributes)
        VEC_FOREACH (use, attribute->uses) use->symbol = renamed_symbol(self, use->symbol);
}

static void rename_code(Renaming *self, CodeModel *code) {
    VEC_FOREACH (insn, code->insns)
        if (insn_symbol(insn)) insn->symbol = renamed_symbol(self, insn->symbol);
    VEC_FOREACH (handler, code->handlers) handler->catch_type = renamed_class(self, handler->catch_type);
    VEC_FOREACH (variable, code->variables)
        if (!variable->generic) variable->type = renamed_descriptor(self, variable->type);
    VEC_FOREACH (frame, code->frames) {
        VEC_FOREACH (type, frame->locals) type->name = renamed_class(self, type->name);
        VEC_FOREACH (type, frame->stack) type->name = renamed_class(self, type->name);
    }
    rename_attributes(self, &code->attributes);
}

void member_rename(Arena *arena, const char *owner, MemberModel *member, const Renamer *renamer) {
    g_autoptr(GString) name = g_string_new(NULL);
    Renaming self = {arena, renamer, name};
    member->name = renamed_member(&self, owner, member->name, member->descriptor);
    member->descriptor = renamed_descriptor(&self, member->descriptor);
    if (member->code) rename_code(&self, member->code);
    rename_attributes(&self, &member->attributes);
}

void class_rename(Arena *arena, ClassModel *klass, const Renamer *renamer) {
    g_autoptr(GString) name = g_string_new(NULL);
    Renaming self = {arena, renamer, name};
    VEC_FOREACH (field, klass->fields) member_rename(arena, klass->name, *field, renamer);
    VEC_FOREACH (method, klass->methods) member_rename(arena, klass->name, *method, renamer);
    klass->name = renamed_class(&self, klass->name);
    klass->declared_name = renamed_class(&self, klass->declared_name);
    klass->super_name = renamed_class(&self, klass->super_name);
    VEC_FOREACH (interface, klass->interfaces) *interface = renamed_class(&self, *interface);
    VEC_FOREACH (constant, klass->spare_constants) *constant = renamed_symbol(&self, *constant);
    rename_attributes(&self, &klass->attributes);
}
