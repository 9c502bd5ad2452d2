#include "fuzz/mutate/fuel.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/graph.h"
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
    emit_plain_new(code, "java/lang/Error");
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
    size_t block_start;          /* the index in `insns` at which that instruction's block begins */
    bool block_burns;
    bool changed;
} Fuelling;

static void insert(Fuelling *self, size_t index, Insn insn) {
    LIST_INSERT(self->builder.arena, *self->insns, index, insn);
    self->changed = true;
}

static void append(Fuelling *self, Insn insn) { insert(self, self->insns->count, insn); }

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

/* A handler that lies before the end of its range is reached through a goto at the end of the code. Exceptions then
 * only lead forward, and every way back is a branch. */
static void fuel_handlers(Fuelling *self) {
    CodeModel *code = self->builder.code;
    if (!code->handlers.count) return;
    Arena *arena = self->builder.arena;
    const uint32_t *positions = label_positions(arena, code);
    const MapFrame **frame_at = ARENA_NEW(arena, const MapFrame *, code->label_count + 1);
    VEC_FOREACH (frame, code->frames) frame_at[frame->at] = frame;
    VEC_FOREACH (row, code->handlers) {
        if (positions[row->handler] >= positions[row->end]) continue;
        Label stub = label_here(&self->builder);
        emit_jump(&self->builder, OP_goto, row->handler);
        const MapFrame *frame = frame_at[row->handler];
        if (frame) LIST_PUSH(arena, code->frames, (MapFrame){stub, frame->locals, frame->stack});
        row->handler = stub;
        self->changed = true;
    }
}

static void find_targets(Fuelling *self) {
    const CodeModel *code = self->builder.code;
    self->is_target = ARENA_NEW(self->builder.arena, bool, code->label_count + 1);
    self->is_passed = ARENA_NEW(self->builder.arena, bool, code->label_count + 1);
    VEC_FOREACH (row, code->handlers) self->is_target[row->handler] = true;
    VEC_FOREACH (insn, code->insns)
        for (uint32_t i = 0; i < insn_target_count(insn); i++) self->is_target[insn_target(insn, i)] = true;
}

/* Whether control can reach the next instruction other than through this one. */
static bool opens_block(const Fuelling *self, const Insn *insn) {
    return insn->opcode == PSEUDO_LABEL ? self->is_target[insn->target] : insn_control(insn) > CONTROL_BRANCH;
}

/* The burn goes at the start of the block, which leaves the loop's own last instructions side by side for a JVM to
 * fuse. A `new` keeps its label, as frames name it by that. */
static void fuel_branch(Fuelling *self, const Insn *branch) {
    bool goes_back = false;
    for (uint32_t i = 0; i < insn_target_count(branch); i++) goes_back |= self->is_passed[insn_target(branch, i)];
    if (!goes_back || self->block_burns) return;
    size_t start = self->block_start;
    insert(self, start + (start < self->insns->count && self->insns->items[start].opcode == OP_new), call_of(&burn));
    self->block_burns = true;
}

/* Whether the last instructions so far push `count` sizes that are known to be small. */
static bool has_small_sizes(const Fuelling *self, uint32_t count) {
    size_t index = self->insns->count;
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

/* One size is masked. Several cannot be reached without a local, so they give way to 2, 2, 2, 2, 1, 1 and so on. */
static void fuel_sizes(Fuelling *self, uint32_t count) {
    enum { MOST_DOUBLINGS = 4 };
    if (has_small_sizes(self, count)) return;
    if (count == 1) {
        append(self, call_of(&size));
        return;
    }
    for (uint32_t i = 0; i < count; i++) append(self, (Insn){.opcode = OP_pop});
    for (uint32_t i = 0; i < count; i++) append(self, (Insn){.opcode = i < MOST_DOUBLINGS ? OP_iconst_2 : OP_iconst_1});
}

/* Appends the instruction, after what it needs. */
static void fuel_insn(Fuelling *self, const Insn *insn) {
    if (insn->opcode == PSEUDO_LABEL) self->is_passed[insn->target] = true;
    fuel_branch(self, insn);
    fuel_sizes(self, size_operands(insn));
    emit_insn(&self->builder, *insn);
    self->block_burns |= calls(insn, &burn);
    if (!opens_block(self, insn)) return;
    self->block_start = self->insns->count;
    self->block_burns = false;
}

bool fuel_code(Arena *arena, CodeModel *code) {
    Fuelling self = {.builder = {arena, code}, .insns = &code->insns};
    fuel_entry(&self);
    fuel_handlers(&self);
    find_targets(&self);
    InsnList original = code->insns;
    code->insns = (InsnList){ARENA_NEW(arena, Insn, original.capacity), 0, original.capacity};
    VEC_FOREACH (insn, original) fuel_insn(&self, insn);
    return self.changed;
}
