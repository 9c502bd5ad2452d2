#include "fuzz/mutate/fuel.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/writer.h"
#include "fuzz/mutate/reach.h"

#include <glib.h>

enum {
    FUEL_UNITS = 2000, /* also the deepest recursion, which has to fit any JVM's stack */
    MOST_CONSTANT_ELEMENTS = 1024,
    SIZE_MASK = 127,
    FUEL_VERSION = 49,
};

#define SPENT_TYPE "Ljava/lang/Error;"

static const Symbol burn = {.tag = CONSTANT_Methodref, .text = FUEL_CLASS, .name = "burn", .descriptor = "()V"};
static const Symbol size = {.tag = CONSTANT_Methodref, .text = FUEL_CLASS, .name = "size", .descriptor = "(I)I"};

/* The error is made once, as each frame of a deep recursion may catch it and come back for more. */
static void emit_burn(Builder *code) {
    Label empty = new_label(code), made = new_label(code);
    emit_member(code, OP_getstatic, FUEL_CLASS, "burnt", "I");
    emit(code, OP_dup);
    emit_int(code, FUEL_UNITS);
    emit_jump(code, OP_if_icmpge, empty);
    emit_int(code, 1);
    emit(code, OP_iadd);
    emit_member(code, OP_putstatic, FUEL_CLASS, "burnt", "I");
    emit(code, OP_return);
    bind_label(code, empty);
    emit_member(code, OP_getstatic, FUEL_CLASS, "spent", SPENT_TYPE);
    emit_jump(code, OP_ifnonnull, made);
    emit_class(code, OP_new, "java/lang/Error");
    emit(code, OP_dup);
    emit_member(code, OP_invokespecial, "java/lang/Error", "<init>", "()V");
    emit_member(code, OP_putstatic, FUEL_CLASS, "spent", SPENT_TYPE);
    bind_label(code, made);
    emit_member(code, OP_getstatic, FUEL_CLASS, "spent", SPENT_TYPE);
    emit(code, OP_athrow);
}

/* n & SIZE_MASK | n >> 31, so that a negative size stays negative. */
static void emit_size(Builder *code) {
    emit_load(code, 'I', 0);
    emit_int(code, SIZE_MASK);
    emit(code, OP_iand);
    emit_load(code, 'I', 0);
    emit_int(code, 31);
    emit(code, OP_ishr);
    emit(code, OP_ior);
    emit(code, OP_ireturn);
}

static void *write_fuel_class(void *unused) {
    static Case written;
    Arena arena = {0};
    CaseModel model = {0};
    ClassModel *klass =
        model_add_class(&arena, &model, FUEL_VERSION, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, FUEL_CLASS, OBJECT_CLASS);
    model_add_field(&arena, klass, ACC_PRIVATE | ACC_STATIC, "burnt", "I");
    model_add_field(&arena, klass, ACC_PRIVATE | ACC_STATIC, "spent", SPENT_TYPE);
    emit_burn(
        &(Builder){&arena, model_add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, burn.name, burn.descriptor)->code});
    emit_size(
        &(Builder){&arena, model_add_method(&arena, klass, ACC_PUBLIC | ACC_STATIC, size.name, size.descriptor)->code});
    if (!model_write(&model, NULL, &written, NULL)) fatal("cannot write " FUEL_CLASS);
    arena_free(&arena);
    return &written.classes.items[0].bytes;
}

Bytes fuel_class(void) {
    static GOnce once = G_ONCE_INIT;
    return *(const Bytes *)g_once(&once, write_fuel_class, NULL);
}

static bool names_fuel(const Insn *insn) {
    const Symbol *symbol = insn_symbol(insn);
    return symbol && symbol->tag == CONSTANT_Methodref && g_str_equal(symbol->text, FUEL_CLASS);
}

static bool calls(const Insn *insn, const Symbol *method) {
    return insn->opcode == OP_invokestatic && names_fuel(insn) && g_str_equal(insn->symbol->name, method->name) &&
           g_str_equal(insn->symbol->descriptor, method->descriptor);
}

bool code_uses_fuel(const CodeModel *code) {
    VEC_FOREACH (insn, code->insns)
        if (names_fuel(insn)) return true;
    return false;
}

typedef struct {
    Builder builder;
    InsnList *insns;
    bool *is_target, *is_passed; /* by label: control can jump here; it lies before the instruction in hand */
    bool changed;
} Fuelling;

static void insert(Fuelling *self, size_t index, Insn insn) {
    LIST_INSERT(self->builder.arena, *self->insns, index, insn);
    self->changed = true;
}

static Insn call_of(const Symbol *method) { return (Insn){.opcode = OP_invokestatic, .symbol = method}; }

/* Making a constant may call a bootstrap method. */
static bool may_recurse(const Insn *insn) {
    const Symbol *symbol = insn_symbol(insn);
    if (!symbol || symbol->tag == CONSTANT_Fieldref || names_fuel(insn)) return false;
    if (!tag_is_member(symbol->tag)) return symbol->tag == CONSTANT_Dynamic || symbol->tag == CONSTANT_InvokeDynamic;
    return is_case_class(symbol->text) || insn->opcode == OP_invokevirtual || insn->opcode == OP_invokeinterface;
}

/* No handler of the method may catch what that burn throws. */
static bool starts_with_burn(const CodeModel *code) {
    const Insn *insn = code->insns.items;
    for (; insn->opcode == PSEUDO_LABEL; insn++)
        VEC_FOREACH (row, code->handlers)
            if (row->start == insn->target) return false;
    return calls(insn, &burn);
}

static void fuel_entry(Fuelling *self) {
    VEC_FOREACH (insn, *self->insns) {
        if (!may_recurse(insn)) continue;
        if (!starts_with_burn(self->builder.code)) insert(self, 0, call_of(&burn));
        return;
    }
}

static size_t place_of(const InsnList *insns, Label label) {
    size_t index = 0;
    while (index < insns->count && !(insns->items[index].opcode == PSEUDO_LABEL && insns->items[index].target == label))
        index++;
    return index;
}

/* A handler that lies before the end of its range is reached through a goto at the end of the code. Exceptions then
 * only lead forward, and every way back is a branch. */
static void fuel_handlers(Fuelling *self) {
    CodeModel *code = self->builder.code;
    VEC_FOREACH (row, code->handlers) {
        if (place_of(self->insns, row->handler) >= place_of(self->insns, row->end)) continue;
        Label stub = label_here(&self->builder);
        emit_jump(&self->builder, OP_goto, row->handler);
        for (size_t i = 0, count = code->frames.count; i < count; i++) {
            MapFrame frame = code->frames.items[i];
            if (frame.at == row->handler)
                LIST_PUSH(self->builder.arena, code->frames, (MapFrame){stub, frame.locals, frame.stack});
        }
        row->handler = stub;
        self->changed = true;
    }
}

static uint32_t target_count(const Insn *insn) { return insn_is_real(insn) && insn->target ? 1 + insn->case_count : 0; }
static Label target_at(const Insn *insn, uint32_t index) {
    return index ? insn->cases[index - 1].target : insn->target;
}

static void find_targets(Fuelling *self) {
    const CodeModel *code = self->builder.code;
    self->is_target = ARENA_NEW(self->builder.arena, bool, code->label_count + 1);
    self->is_passed = ARENA_NEW(self->builder.arena, bool, code->label_count + 1);
    VEC_FOREACH (row, code->handlers) self->is_target[row->handler] = true;
    VEC_FOREACH (insn, code->insns)
        for (uint32_t i = 0; i < target_count(insn); i++) self->is_target[target_at(insn, i)] = true;
}

/* Whether control can reach the next instruction other than through this one. */
static bool opens_block(const Fuelling *self, const Insn *insn) {
    return insn->opcode == PSEUDO_LABEL ? self->is_target[insn->target] : insn_control(insn) > CONTROL_BRANCH;
}

/* The burn goes at the start of the block, which leaves the loop's own last instructions side by side for a JVM to
 * fuse. A `new` keeps its label, as frames name it by that. */
static void fuel_branch(Fuelling *self, size_t index) {
    const Insn *insns = self->insns->items;
    bool goes_back = false;
    for (uint32_t i = 0; i < target_count(&insns[index]); i++)
        goes_back |= self->is_passed[target_at(&insns[index], i)];
    if (!goes_back) return;
    size_t start = index;
    for (; start > 0 && !opens_block(self, &insns[start - 1]); start--)
        if (calls(&insns[start - 1], &burn)) return;
    insert(self, start + (insns[start].opcode == OP_new), call_of(&burn));
}

static bool has_small_sizes(const Fuelling *self, size_t index, uint32_t count) {
    for (int64_t product = 1; count > 0; count--) {
        char type;
        uint64_t bits;
        while (index > 0 && self->insns->items[index - 1].opcode == PSEUDO_LABEL &&
               !opens_block(self, &self->insns->items[index - 1]))
            index--;
        if (index == 0) return false;
        const Insn *pusher = &self->insns->items[--index];
        if (calls(pusher, &size)) return count == 1 && product == 1;
        if (!insn_constant(pusher, &type, &bits)) return false;
        product *= MAX((int32_t)bits, 1);
        if (product > MOST_CONSTANT_ELEMENTS || (int32_t)bits < -MOST_CONSTANT_ELEMENTS) return false;
    }
    return true;
}

/* How many of the ints on top of the stack are the sizes of what the instruction allocates. */
static uint32_t size_operands(const Insn *insn) {
    if (insn->opcode == OP_newarray || insn->opcode == OP_anewarray) return 1;
    if (insn->opcode == OP_multianewarray) return (uint8_t)insn->value;
    if (insn->opcode != OP_invokestatic || !tag_is_member(insn->symbol->tag) || is_case_class(insn->symbol->text))
        return 0;
    const LibraryMember *member = listed_member(insn->symbol->text, insn->symbol->name, insn->symbol->descriptor);
    const char *lengths = member && member->arguments ? strchr(member->arguments, 'n') : NULL;
    return lengths ? (uint32_t)strlen(lengths) : 0;
}

static void fuel_sizes(Fuelling *self, size_t index) {
    uint32_t count = size_operands(&self->insns->items[index]);
    if (has_small_sizes(self, index, count)) return;
    if (count == 1) insert(self, index, call_of(&size));
    for (uint32_t i = 0; count > 1 && i < 2 * count; i++)
        insert(self, index + i, (Insn){.opcode = i < count ? OP_pop : i < count + 4 ? OP_iconst_2 : OP_iconst_1});
}

bool fuel_code(Arena *arena, CodeModel *code) {
    Fuelling self = {.builder = {arena, code}, .insns = &code->insns};
    fuel_entry(&self);
    fuel_handlers(&self);
    find_targets(&self);
    for (size_t index = 0; index < code->insns.count; index++) {
        const Insn *insn = &code->insns.items[index];
        size_t count = code->insns.count;
        if (insn->opcode == PSEUDO_LABEL)
            self.is_passed[insn->target] = true;
        else if (insn->target)
            fuel_branch(&self, index);
        else if (insn_is_real(insn))
            fuel_sizes(&self, index);
        index += code->insns.count - count;
    }
    return self.changed;
}
