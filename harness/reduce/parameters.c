/* Drops a method's last parameter, with that of each method and call of the same name and type. */
#include "harness/reduce/passes.h"

#include "vm/classfile/descriptor.h"

typedef struct {
    Draft *draft;
    GHashTable *chosen; /* by member key: whether the parameter goes */
    CaseHierarchy hierarchy;
} Dropping;

static const char *last_parameter(const char *descriptor) {
    const char *last = descriptor + 1;
    while (*descriptor_skip(last) != ')') last = descriptor_skip(last);
    return last;
}

static const char *without_last_parameter(Arena *arena, const char *descriptor) {
    const char *last = last_parameter(descriptor);
    return arena_format(arena, "%.*s%s", (int)(last - descriptor), descriptor, descriptor_skip(last));
}

static bool is_chosen(Dropping *self, const char *name, const char *descriptor) {
    return g_hash_table_lookup(self->chosen, member_key(&self->draft->scratch, name, descriptor)) != NULL;
}

static bool calls_chosen(Dropping *self, const Insn *insn) {
    return insn_is_call(insn) && tag_is_member(insn->symbol->tag) && !g_str_has_prefix(insn->symbol->text, "java/") &&
           is_chosen(self, insn->symbol->name, insn->symbol->descriptor);
}

static bool is_affected(Dropping *self, const MemberModel *method) {
    for (size_t i = 0; method->code && i < method->code->insns.count; i++)
        if (calls_chosen(self, &method->code->insns.items[i])) return true;
    return is_chosen(self, method->name, method->descriptor);
}

/* An argument that one instruction pushes goes with that. Any other is popped. */
static void drop_argument(CodeEdit *edit, uint32_t index) {
    Insn call = edit->insns[index];
    const Symbol *method = call.symbol;
    bool is_pushed =
        index && edit->insns[index - 1].opcode >= OP_aconst_null && edit->insns[index - 1].opcode <= OP_aload;
    Builder builder;
    if (!splice(edit, index - is_pushed, index + 1, &builder)) return;
    if (!is_pushed) emit_pop(&builder, *last_parameter(method->descriptor));
    call.symbol = symbol_member(builder.arena, method->tag, method->text, method->name,
                                without_last_parameter(builder.arena, method->descriptor));
    emit_insn(&builder, call);
}

/* The locals keep their numbers, and a load of the parameter becomes a zero. */
static void edit_method(Dropping *self, Site site) {
    MemberModel *method = draft_edit_class(self->draft, site.klass)->methods.items[site.method];
    CodeEdit edit = method->code ? code_edit_begin(self->draft, &self->hierarchy, site) : (CodeEdit){0};
    for (uint32_t i = 0; i < edit.count; i++)
        if (calls_chosen(self, &edit.insns[i])) drop_argument(&edit, i);
    if (is_chosen(self, method->name, method->descriptor))
        method->descriptor = without_last_parameter(&self->draft->arena, method->descriptor);
    edit.changed = method->code != NULL;
    code_edit_finish(&edit);
}

static void choose(Dropping *self, const ClassModel *klass, const MemberModel *method) {
    Draft *draft = self->draft;
    if (!is_method_descriptor(method->descriptor) || method->descriptor[1] == ')' ||
        draft_is_main(draft, klass, method))
        return;
    const char *key = member_key(&draft->scratch, method->name, method->descriptor);
    if (!g_hash_table_contains(self->chosen, key))
        g_hash_table_insert(self->chosen, (void *)key, GINT_TO_POINTER(draft_takes(draft)));
}

void drop_parameters(Draft *draft) {
    g_autoptr(GHashTable) chosen = g_hash_table_new(g_str_hash, g_str_equal);
    const CaseModel *model = &draft->model;
    Dropping self = {draft, chosen, case_hierarchy_open(model, NULL)};
    VEC_FOREACH (klass, model->classes)
        VEC_FOREACH (method, (*klass)->methods) choose(&self, *klass, *method);
    for (uint32_t i = 0; draft->end && i < model->classes.count; i++)
        for (uint32_t j = 0; j < model->classes.items[i]->methods.count; j++)
            if (is_affected(&self, model->classes.items[i]->methods.items[j])) edit_method(&self, (Site){i, j, 0});
    case_hierarchy_close(&self.hierarchy);
}
