/* Cuts a large case along what runs and what refers to what, which takes most of it in a few tests. */
#include "harness/reduce/passes.h"

#include "fuzz/model/rename.h"

static bool never_runs(const Draft *draft, size_t klass, size_t method) {
    return facts_unreached(draft->facts, method_entry_site(&draft->model, klass, method));
}

static void add_handles(Draft *draft, GHashTable *signatures, const Symbol *symbol) {
    if (symbol->tag == CONSTANT_MethodHandle && tag_is_member(symbol->target->tag))
        g_hash_table_add(signatures,
                         (void *)member_key(&draft->scratch, symbol->target->name, symbol->target->descriptor));
    for (size_t i = 0; i < symbol->argument_count; i++) add_handles(draft, signatures, symbol->arguments[i]);
}

/* A call may resolve to a method that never runs, as long as another overrides it. So may a lambda's handle. */
static GHashTable *signatures_needed(Draft *draft) {
    GHashTable *signatures = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < draft->model.classes.count; i++) {
        const MemberList *methods = &draft->model.classes.items[i]->methods;
        for (size_t j = 0; j < methods->count; j++) {
            const MemberModel *method = methods->items[j];
            if (!method->code || never_runs(draft, i, j)) continue;
            VEC_FOREACH (insn, method->code->insns)
                if (insn_symbol(insn)) add_handles(draft, signatures, insn->symbol);
            if (!method_is_static(method) && !method_is_constructor(method))
                g_hash_table_add(signatures, (void *)member_key(&draft->scratch, method->name, method->descriptor));
        }
    }
    return signatures;
}

void drop_unreached_methods(Draft *draft) {
    g_autoptr(GHashTable) needed = signatures_needed(draft);
    for (size_t i = 0; i < draft->model.classes.count; i++) {
        bool edited = false;
        for (size_t j = 0; j < draft->model.classes.items[i]->methods.count; j++) {
            if (!never_runs(draft, i, j) || !draft_takes(draft)) continue;
            MemberModel *method = draft_edit_class(draft, i)->methods.items[j];
            *method->code = (CodeModel){0};
            if (draft->variant == KEEP_ALL ||
                g_hash_table_contains(needed, member_key(&draft->scratch, method->name, method->descriptor)))
                emit_throw_null(&(Builder){&draft->arena, method->code});
            edited = true;
        }
        if (edited)
            LIST_KEEP(method, draft->model.classes.items[i]->methods, !(*method)->code || (*method)->code->insns.count);
    }
}

typedef struct {
    Draft *draft;
    GHashTable *classes;   /* by name */
    GHashTable *live;      /* classes and members */
    GHashTable *mentioned; /* member keys, and the texts of strings */
    bool grew;
} Closure;

static const char *mention_class(void *user, const char *name) {
    Closure *self = user;
    ClassModel *klass = g_hash_table_lookup(self->classes, name);
    if (klass) self->grew |= g_hash_table_add(self->live, klass);
    return NULL;
}

static const char *mention_member(void *user, const char *owner, const char *name, const char *descriptor) {
    Closure *self = user;
    self->grew |= g_hash_table_add(self->mentioned, (void *)member_key(&self->draft->scratch, name, descriptor));
    return NULL;
}

/* A string may name a class or a member for reflection. */
static void mention_strings(Closure *self, const CodeModel *code) {
    VEC_FOREACH (insn, code->insns) {
        if (!insn_symbol(insn) || insn->symbol->tag != CONSTANT_String) continue;
        g_autofree char *name = g_strdelimit(g_strdup(insn->symbol->text), ".", '/');
        mention_class(self, name);
        self->grew |= g_hash_table_add(self->mentioned, (void *)insn->symbol->text);
    }
}

static bool extends_library(const Closure *self, const char *name, int depth) {
    enum { DEEPEST = 8 };
    const ClassModel *klass = name ? g_hash_table_lookup(self->classes, name) : NULL;
    if (!klass || depth > DEEPEST)
        return name && !g_str_equal(name, OBJECT_CLASS) && !g_str_equal(name, "java/io/Serializable");
    VEC_FOREACH (interface, klass->interfaces)
        if (extends_library(self, *interface, depth + 1)) return true;
    return extends_library(self, klass->super_name, depth + 1);
}

static bool is_wanted(Closure *self, const ClassModel *klass, const MemberModel *member) {
    static const char *const called_unasked[] = {"<clinit>", "toString", "equals", "hashCode",
                                                 "clone",    "finalize", "values", NULL};
    if (g_hash_table_contains(self->mentioned, member->name) || draft_is_main(self->draft, klass, member)) return true;
    if (g_hash_table_contains(self->mentioned, member_key(&self->draft->scratch, member->name, member->descriptor)))
        return true;
    if (!member->code) return false;
    bool may_override = !(member->access & (ACC_STATIC | ACC_PRIVATE)) && !method_is_constructor(member);
    return g_strv_contains(called_unasked, member->name) || (may_override && extends_library(self, klass->name, 0));
}

static void visit_members(Closure *self, size_t index, const MemberList *members) {
    const Draft *draft = self->draft;
    const ClassModel *klass = draft->model.classes.items[index];
    for (size_t i = 0; i < members->count; i++) {
        MemberModel *member = members->items[i];
        if (g_hash_table_contains(self->live, member)) continue;
        bool ran = member->code && draft->variant == ROOTS_THAT_RAN &&
                   facts_reached(draft->facts, method_entry_site(&draft->model, index, i));
        if (!ran && !(g_hash_table_contains(self->live, klass) && is_wanted(self, klass, member))) continue;
        g_hash_table_add(self->live, member);
        mention_class(self, klass->name);
        member_rename(NULL, klass->name, member, &(Renamer){self, mention_class, mention_member});
        if (member->code) mention_strings(self, member->code);
    }
}

static void visit_class(Closure *self, size_t index) {
    const ClassModel *klass = self->draft->model.classes.items[index];
    visit_members(self, index, &klass->fields);
    visit_members(self, index, &klass->methods);
    if (!g_hash_table_contains(self->live, klass)) return;
    if (klass->super_name) mention_class(self, klass->super_name);
    VEC_FOREACH (interface, klass->interfaces) mention_class(self, *interface);
    const AttributeModel *host = attribute_find(&klass->attributes, "NestHost");
    if (host && host->uses.count && host->uses.items->symbol->text) mention_class(self, host->uses.items->symbol->text);
}

/* `members` are those of the class before it is copied for editing. */
static void drop_dead_members(Closure *self, size_t index, MemberList members, bool are_methods) {
    for (size_t i = 0, dropped = 0; i < members.count; i++) {
        if (g_hash_table_contains(self->live, members.items[i]) || !draft_takes(self->draft)) continue;
        ClassModel *copy = draft_edit_class(self->draft, index);
        MemberList *list = are_methods ? &copy->methods : &copy->fields;
        size_t at = i - dropped++;
        LIST_REMOVE(*list, at);
    }
}

void drop_unreferenced(Draft *draft) {
    if (!draft->entry_class) return;
    g_autoptr(GHashTable) classes = g_hash_table_new(g_str_hash, g_str_equal), live = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(g_str_hash, g_str_equal);
    Closure self = {draft, classes, live, mentioned, false};
    CaseModel *model = &draft->model;
    VEC_FOREACH (klass, model->classes) g_hash_table_insert(classes, (void *)(*klass)->name, *klass);
    for (mention_class(&self, draft->entry_class); self.grew;) {
        self.grew = false;
        for (size_t i = 0; i < model->classes.count; i++) visit_class(&self, i);
    }
    size_t kept = 0;
    for (size_t i = 0; i < model->classes.count; i++) {
        const ClassModel *klass = model->classes.items[i];
        if (g_hash_table_contains(live, klass)) {
            drop_dead_members(&self, i, klass->fields, false);
            drop_dead_members(&self, i, klass->methods, true);
        } else if (draft_takes(draft)) {
            continue;
        }
        model->classes.items[kept++] = model->classes.items[i];
    }
    model->classes.count = kept;
}
