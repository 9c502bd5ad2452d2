#include "fuzz/mutate/transplant.h"

#include "fuzz/mutate/fuel.h"
#include "fuzz/mutate/reach.h"
#include "fuzz/mutate/samples.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

enum { MOST_METHODS = 4, MOST_INSNS = 600, CANDIDATES = 3 };

#define THROWN_CLASS "java/lang/RuntimeException"

typedef struct {
    const char *name, *descriptor; /* in the donor */
    MemberModel *copy;
} Moved;

typedef struct {
    Arena *arena;
    Random *random;
    const ClassModel *donor;
    ClassModel *host;
    VEC(Moved) fields, methods;
    CodeModel setup; /* gives the fields their values */
    bool failed;
} Transplant;

/* These are final, so no value that has lost its class can be needed as one of them. */
static bool is_kept(const char *name, size_t length) {
    static const char *const kept[] = {"java/lang/String", "java/lang/StringBuilder"};
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (strlen(kept[i]) == length && memcmp(name, kept[i], length) == 0) return true;
    return false;
}

static const char *erased_descriptor(Transplant *self, const char *descriptor) {
    g_autoptr(GString) erased = g_string_new(NULL);
    for (const char *at = descriptor; *at;) {
        const char *end = *at == 'L' ? descriptor_skip(at) : at + 1;
        if (*at == 'L' && !is_kept(at + 1, end - at - 2))
            g_string_append(erased, "L" OBJECT_CLASS ";");
        else
            g_string_append_len(erased, at, end - at);
        at = end;
    }
    return arena_string(self->arena, erased->str, erased->len);
}

static const char *erased_class(Transplant *self, const char *name) {
    return *name == '[' ? erased_descriptor(self, name) : is_kept(name, strlen(name)) ? name : OBJECT_CLASS;
}

static bool can_construct(const char *name) { return listed_member(name, "<init>", "()V") != NULL; }

static const char *constructed_class(const char *name) {
    if (can_construct(name) || is_kept(name, strlen(name))) return name;
    return g_str_has_suffix(name, "Exception") || g_str_has_suffix(name, "Error") ? THROWN_CLASS : OBJECT_CLASS;
}

static const char *unused_name(Transplant *self, const MemberList *members, char letter) {
    size_t number = members->count;
    VEC_FOREACH (member, *members)
        if ((*member)->name[0] == letter)
            number = MAX(number, (size_t)strtoul((*member)->name + 1, NULL, 10) % INT32_MAX + 1);
    return arena_format(self->arena, "%c%zu", letter, number);
}

static const MemberModel *moved_field(Transplant *self, const Symbol *field) {
    VEC_FOREACH (moved, self->fields)
        if (g_str_equal(moved->name, field->name) && g_str_equal(moved->descriptor, field->descriptor))
            return moved->copy;
    const char *name = unused_name(self, &self->host->fields, 'g');
    MemberModel *copy = model_add_field(self->arena, self->host, ACC_PUBLIC | ACC_STATIC, name,
                                        erased_descriptor(self, field->descriptor));
    LIST_PUSH(self->arena, self->fields, (Moved){field->name, field->descriptor, copy});
    Builder setup = {self->arena, &self->setup};
    emit_sample(&setup, self->random, copy->descriptor);
    emit_member(&setup, OP_putstatic, self->host->name, name, copy->descriptor);
    return copy;
}

static void emit_field_access(Transplant *self, Builder *out, const Insn *insn) {
    const MemberModel *field = moved_field(self, insn->symbol);
    bool reads = insn->opcode == OP_getstatic || insn->opcode == OP_getfield;
    if (insn->opcode == OP_getfield) emit(out, OP_pop);
    emit_member(out, reads ? OP_getstatic : OP_putstatic, self->host->name, field->name, field->descriptor);
    if (insn->opcode == OP_putfield) emit(out, OP_pop);
}

static bool can_move(const MemberModel *method) {
    return method && method->code && method->code->insns.count <= MOST_INSNS && *method->name != '<' &&
           is_method_descriptor(method->descriptor);
}

static MemberModel *move_method(Transplant *self, const MemberModel *method);

static const MemberModel *moved_callee(Transplant *self, const Insn *call) {
    const Symbol *symbol = call->symbol;
    if (call->opcode == OP_invokedynamic || !g_str_equal(symbol->text, self->donor->name)) return NULL;
    const MemberModel *callee = model_find_member(&self->donor->methods, symbol->name, symbol->descriptor);
    if (!can_move(callee) || method_is_static(callee) != (call->opcode == OP_invokestatic)) return NULL;
    VEC_FOREACH (moved, self->methods)
        if (moved->name == callee->name && moved->descriptor == callee->descriptor) return moved->copy;
    return self->methods.count < MOST_METHODS ? move_method(self, callee) : NULL;
}

/* A listed member can still be called where its operands have kept their types. */
static bool can_keep_call(Transplant *self, const Insn *call) {
    const Symbol *symbol = call->symbol;
    if (call->opcode != OP_invokestatic && call->opcode != OP_invokevirtual) return false;
    if (g_str_equal(symbol->name, "clone")) return *symbol->text == '[';
    return listed_member(symbol->text, symbol->name, symbol->descriptor) &&
           g_str_equal(erased_descriptor(self, symbol->descriptor), symbol->descriptor) &&
           (call->opcode == OP_invokestatic || g_str_equal(erased_class(self, symbol->text), symbol->text));
}

static void emit_drops(Builder *out, const char *parameter) {
    if (*parameter == ')') return;
    emit_drops(out, descriptor_skip(parameter));
    emit_pop(out, *parameter);
}

static void emit_stand_in(Transplant *self, Builder *out, const Insn *call) {
    const Symbol *symbol = call->symbol;
    emit_drops(out, symbol->descriptor + 1);
    if (call->opcode == OP_invokespecial && g_str_equal(symbol->name, "<init>")) {
        self->failed |= !can_construct(constructed_class(symbol->text));
        emit_member(out, OP_invokespecial, constructed_class(symbol->text), "<init>", "()V");
        return;
    }
    const char *result = erased_descriptor(self, descriptor_result(symbol->descriptor));
    bool has_receiver = call->opcode != OP_invokestatic && call->opcode != OP_invokedynamic;
    if (has_receiver && g_str_equal(result, arena_format(self->arena, "L%s;", erased_class(self, symbol->text))))
        return;
    if (has_receiver) emit(out, OP_pop);
    if (*result != 'V') emit_sample(out, self->random, result);
}

static void emit_call(Transplant *self, Builder *out, const Insn *call) {
    const Symbol *symbol = call->symbol;
    const MemberModel *callee = moved_callee(self, call);
    if (callee)
        emit_member(out, OP_invokestatic, self->host->name, callee->name, callee->descriptor);
    else if (symbol->text && g_str_equal(symbol->text, FUEL_CLASS))
        emit_insn(out, *call);
    else if (can_keep_call(self, call))
        emit_member(out, call->opcode, *symbol->text == '[' ? erased_class(self, symbol->text) : symbol->text,
                    symbol->name, symbol->descriptor);
    else
        emit_stand_in(self, out, call);
}

/* The donor need not be a class that verifies. */
static bool has_sound_constant(const Insn *insn) {
    const Symbol *symbol = insn->symbol;
    if (insn->opcode <= OP_ldc2_w) return symbol_value_type(symbol) && is_field_descriptor(symbol_value_type(symbol));
    if (insn->opcode == OP_invokedynamic)
        return symbol->tag == CONSTANT_InvokeDynamic && is_method_descriptor(symbol->descriptor);
    if (!symbol->text || (*symbol->text == '[' && !is_field_descriptor(symbol->text))) return false;
    if (insn->opcode > OP_invokedynamic) return symbol->tag == CONSTANT_Class;
    return tag_is_member(symbol->tag) &&
           (insn->opcode <= OP_putfield ? is_field_descriptor : is_method_descriptor)(symbol->descriptor);
}

static void emit_moved(Transplant *self, Builder *out, const Insn *insn) {
    const Symbol *symbol = insn_symbol(insn);
    self->failed |= insn->opcode == PSEUDO_BYTE || (insn->opcode == OP_jsr && self->host->major_version > 50) ||
                    (symbol && !has_sound_constant(insn));
    if (self->failed) return;
    if (insn->opcode == OP_athrow) emit_class(out, OP_checkcast, "java/lang/Throwable");
    if (!symbol || (symbol->tag <= CONSTANT_String && symbol->tag != CONSTANT_Class))
        emit_insn(out, *insn);
    else if (insn->opcode <= OP_ldc2_w)
        emit_sample(out, self->random, erased_descriptor(self, symbol_value_type(symbol)));
    else if (insn->opcode <= OP_putfield)
        emit_field_access(self, out, insn);
    else if (insn->opcode <= OP_invokedynamic)
        emit_call(self, out, insn);
    else
        emit_class(out, insn->opcode,
                   insn->opcode == OP_new ? constructed_class(symbol->text) : erased_class(self, symbol->text))
            ->value = insn->value;
}

static MemberModel *move_method(Transplant *self, const MemberModel *method) {
    /* The donor's own name has not been checked, and may be any text. */
    const char *descriptor = method->descriptor, *donor = self->donor->name;
    if (!method_is_static(method))
        descriptor =
            arena_format(self->arena, "(L%s;%s", is_kept(donor, strlen(donor)) ? donor : OBJECT_CLASS, descriptor + 1);
    MemberModel *copy =
        model_add_method(self->arena, self->host, ACC_PUBLIC | ACC_STATIC, unused_name(self, &self->host->methods, 'r'),
                         erased_descriptor(self, descriptor));
    LIST_PUSH(self->arena, self->methods, (Moved){method->name, method->descriptor, copy});
    Builder out = {self->arena, copy->code};
    out.code->label_count = method->code->label_count;
    VEC_FOREACH (insn, method->code->insns) emit_moved(self, &out, insn);
    VEC_FOREACH (row, method->code->handlers)
        add_handler(&out, row->start, row->end, row->handler,
                    !row->catch_type || can_construct(row->catch_type) ? row->catch_type : THROWN_CLASS);
    return copy;
}

static void add_setup(Transplant *self) {
    if (!self->fields.count) return;
    MemberModel *initializer = model_find_member(&self->host->methods, "<clinit>", "()V");
    if (!initializer || !initializer->code) {
        initializer = model_add_method(self->arena, self->host, ACC_STATIC, "<clinit>", "()V");
        emit(&(Builder){self->arena, initializer->code}, OP_return);
    }
    VEC_FOREACH (insn, initializer->code->insns) LIST_PUSH(self->arena, self->setup.insns, *insn);
    initializer->code->insns = self->setup.insns;
    code_recompute(initializer->code);
}

MemberModel *transplant_method(Arena *arena, Random *random, const ClassModel *donor, ClassModel *host) {
    const MemberModel *chosen = NULL;
    for (int i = 0; i < CANDIDATES && donor->methods.count; i++) {
        const MemberModel *method = RANDOM_ITEM(random, donor->methods);
        if (can_move(method) && (!chosen || method->code->insns.count > chosen->code->insns.count)) chosen = method;
    }
    if (!chosen) return NULL;
    Transplant self = {.arena = arena, .random = random, .donor = donor, .host = host};
    MemberModel *copy = move_method(&self, chosen);
    add_setup(&self);
    return self.failed ? NULL : copy;
}
