/* Gives classes and members the plainest names that are free: T0, m0, f0. */
#include "harness/reduce/passes.h"
#include "harness/reduce/weight.h"

#include "fuzz/model/rename.h"

typedef struct {
    Draft *draft;
    GHashTable *taken;   /* every name in use */
    GHashTable *renamed; /* from old names to new ones, or to NULL */
    GHashTable *classes; /* the case's names */
    unsigned next_number[2];
} Names;

static void consider(Names *self, const char *name, char letter) {
    if (!g_hash_table_insert(self->renamed, (void *)name, g_hash_table_lookup(self->renamed, name))) return;
    unsigned *number = &self->next_number[letter == FIELD_LETTER];
    const char *plain;
    while (g_hash_table_contains(self->taken, plain = arena_format(&self->draft->arena, "%c%u", letter, *number)))
        ++*number;
    if (name_weight(plain, letter) >= name_weight(name, letter) || !draft_takes(self->draft)) return;
    g_hash_table_insert(self->renamed, (void *)name, (void *)plain);
    ++*number;
}

static const char *new_class_name(void *user, const char *name) {
    return g_hash_table_lookup(((Names *)user)->renamed, name);
}

static const char *new_member_name(void *user, const char *owner, const char *name, const char *descriptor) {
    return g_hash_table_contains(((Names *)user)->classes, owner) ? new_class_name(user, name) : NULL;
}

static Names names_open(Draft *draft) {
    Names names = {draft,
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new(g_str_hash, g_str_equal),
                   g_hash_table_new(g_str_hash, g_str_equal),
                   {0}};
    VEC_FOREACH (klass, draft->model.classes) {
        g_hash_table_add(names.classes, (void *)(*klass)->name);
        g_hash_table_add(names.taken, (void *)(*klass)->name);
        VEC_FOREACH (field, (*klass)->fields) g_hash_table_add(names.taken, (void *)(*field)->name);
        VEC_FOREACH (method, (*klass)->methods) g_hash_table_add(names.taken, (void *)(*method)->name);
    }
    return names;
}

static void names_apply(Names *self, Renamer renamer) {
    Draft *draft = self->draft;
    for (size_t i = 0; draft->end && i < draft->model.classes.count; i++)
        if (class_has_model(draft->model.classes.items[i]))
            class_rename(&draft->arena, draft_edit_class(draft, i), &renamer);
    g_hash_table_unref(self->taken);
    g_hash_table_unref(self->renamed);
    g_hash_table_unref(self->classes);
}

void rename_classes(Draft *draft) {
    Names names = names_open(draft);
    VEC_FOREACH (klass, draft->model.classes)
        if (class_has_model(*klass) && !draft_is_entry(draft, *klass)) consider(&names, (*klass)->name, CLASS_LETTER);
    names_apply(&names, (Renamer){&names, new_class_name, NULL});
}

void rename_members(Draft *draft) {
    Names names = names_open(draft);
    VEC_FOREACH (klass, draft->model.classes) {
        VEC_FOREACH (field, (*klass)->fields) consider(&names, (*field)->name, FIELD_LETTER);
        VEC_FOREACH (method, (*klass)->methods)
            if (*(*method)->name != '<' && !draft_is_main(draft, *klass, *method))
                consider(&names, (*method)->name, METHOD_LETTER);
    }
    names_apply(&names, (Renamer){&names, NULL, new_member_name});
}
