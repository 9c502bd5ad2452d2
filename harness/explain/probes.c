#include "harness/explain/probes.h"

#include "fuzz/model/builder.h"
#include "fuzz/model/graph.h"
#include "fuzz/model/types.h"
#include "fuzz/model/writer.h"
#include "oracle/run/support.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

enum {
    MOST_OPERAND_SLOTS = 256,
    /* No instruction of a probe is longer, and no branch grows by more. Past MOST_CODE the estimate is taken to fail.
     */
    PROBE_INSN_BYTES = 4,
    MOST_CODE = 64000,
};

typedef struct {
    Builder builder;
    ProbedCase *out;
    const CodeModel *original;
    const CodeTypes *types;
    const uint8_t *arrivals;
    Site site;
    int32_t fuel;
    VEC(Label) exits; /* where a method goes that has run out of fuel */
} Prober;

static const Insn *current_insn(const Prober *self) { return &self->original->insns.items[self->site.insn]; }

static int32_t number_site(Prober *self) {
    VEC_PUSH(self->out->sites, self->site);
    return (int32_t)(FIRST_SITE_NUMBER + self->out->sites.count - 1);
}

static void call_probe(Prober *self, const char *name, const char *descriptor) {
    emit_member(&self->builder, OP_invokestatic, PROBE_CLASS, name, descriptor);
}

static void end_line(Prober *self, const char *name, int32_t number) {
    emit_int(&self->builder, number);
    call_probe(self, name, "(I)V");
}

static void pass_local(Prober *self, char type, uint32_t local) {
    emit_load(&self->builder, type, (uint16_t)local);
    call_probe(self, "value",
               type == 'I'   ? "(I)V"
               : type == 'J' ? "(J)V"
               : type == 'F' ? "(F)V"
               : type == 'D' ? "(D)V"
                             : "(Ljava/lang/Object;)V");
}

/* Passes the values in the top `slots` of the stack, as far down as a method can take them, and leaves a copy in the
 * spare locals, deepest first. They go through locals because dup and swap may be what is at fault. */
static void pass_stack(Prober *self, const InsnTypes *types, uint32_t slots) {
    uint32_t bottom = types->depth, floor = types->depth - MIN(slots, types->depth);
    while (bottom > floor && value_start(types, bottom) >= floor &&
           item_letter(&types->stack[value_start(types, bottom)]))
        bottom = value_start(types, bottom);
    uint32_t spare = self->types->max_locals - bottom;
    for (uint32_t at = types->depth; at > bottom;) {
        at = value_start(types, at);
        emit_store(&self->builder, item_letter(&types->stack[at]), (uint16_t)(spare + at));
    }
    for (uint32_t at = bottom; at < types->depth; at += type_slots(item_letter(&types->stack[at]))) {
        pass_local(self, item_letter(&types->stack[at]), spare + at);
        emit_load(&self->builder, item_letter(&types->stack[at]), (uint16_t)(spare + at));
    }
}

/* The array and the index are still in the spare locals. */
static void pass_element(Prober *self, const InsnTypes *before) {
    const FrameItem *array = &before->stack[before->depth - insn_pops(current_insn(self))];
    if (item_letter(array) != 'L' || item_letter(array + 1) != 'I') return;
    emit_load(&self->builder, 'L', (uint16_t)self->types->max_locals);
    emit_load(&self->builder, 'I', (uint16_t)(self->types->max_locals + 1));
    call_probe(self, "element", "(Ljava/lang/Object;I)V");
}

/* The object is still in the spare local. */
static void pass_lock(Prober *self, const InsnTypes *before) {
    if (item_letter(&before->stack[before->depth - 1]) != 'L') return;
    emit_load(&self->builder, 'L', (uint16_t)self->types->max_locals);
    call_probe(self, "lock", "(Ljava/lang/Object;)V");
}

static void probe_around(Prober *self, int32_t number, const char *before_name, const char *after_name) {
    const Insn *insn = current_insn(self);
    const InsnTypes *before = &self->types->before[self->site.insn], *after = before + 1;
    pass_stack(self, before, insn_pops(insn));
    if (insn_loads_element(insn)) pass_element(self, before);
    if (insn->opcode == OP_iinc) pass_local(self, 'I', insn->local);
    end_line(self, before_name, number);
    emit_insn(&self->builder, *insn);
    if (insn_control(insn) != CONTROL_NEXT || !after->reached) return;
    pass_stack(self, after, insn_pushes(insn));
    if (insn_stores_element(insn)) pass_element(self, before);
    if (insn->opcode == OP_monitorenter || insn->opcode == OP_monitorexit) pass_lock(self, before);
    if (insn->opcode == OP_iinc) pass_local(self, 'I', insn->local);
    end_line(self, after_name, number);
}

/* Each kind of probe emits the current instruction with its probes, or returns false to have it copied. */
static bool probe_everything(Prober *self) {
    int32_t number = number_site(self);
    if (self->arrivals[self->site.insn] & ARRIVES_BY_THROW) {
        pass_stack(self, &self->types->before[self->site.insn], 1);
        end_line(self, "caught", number);
    }
    probe_around(self, number, "before", "after");
    return true;
}

static void report_branch(Prober *self, int32_t number, bool taken) {
    emit_int(&self->builder, taken);
    call_probe(self, "branch", "(Z)V");
    end_line(self, "afterDistinct", number);
}

static void probe_comparison(Prober *self, int32_t number) {
    Builder *builder = &self->builder;
    const Insn *insn = current_insn(self);
    Label taken = new_label(builder), next = new_label(builder);
    pass_stack(self, &self->types->before[self->site.insn], insn_pops(insn));
    end_line(self, "beforeDistinct", number);
    emit_jump(builder, insn->opcode, taken);
    report_branch(self, number, false);
    emit_jump(builder, OP_goto, next);
    bind_label(builder, taken);
    report_branch(self, number, true);
    emit_jump(builder, OP_goto, insn->target);
    bind_label(builder, next);
}

static bool probe_computation(Prober *self) {
    const Insn *insn = current_insn(self);
    if (!insn_is_computation(insn)) return false;
    if (insn_control(insn) == CONTROL_BRANCH)
        probe_comparison(self, number_site(self));
    else
        probe_around(self, number_site(self), "beforeDistinct", "afterDistinct");
    return true;
}

static const Insn *previous_insn(const Prober *self) {
    for (const Insn *insn = current_insn(self); insn-- > self->original->insns.items;)
        if (insn_is_real(insn)) return insn;
    return NULL;
}

static bool probe_block(Prober *self) {
    const Insn *previous = previous_insn(self);
    if (!previous || insn_control(previous) != CONTROL_NEXT || self->arrivals[self->site.insn])
        end_line(self, "reach", number_site(self));
    return false;
}

static bool may_recurse(const CodeModel *code) {
    VEC_FOREACH (insn, code->insns)
        if (insn_is_call(insn) && !(insn->symbol->text && g_str_has_prefix(insn->symbol->text, "java/lang/")))
            return true;
    return false;
}

static bool probe_fuel(Prober *self) {
    if (!(self->arrivals[self->site.insn] & ARRIVES_BACKWARD) && (previous_insn(self) || !may_recurse(self->original)))
        return false;
    number_site(self);
    emit_int(&self->builder, self->fuel);
    call_probe(self, "isSpent", "(I)Z");
    Label exit = new_label(&self->builder);
    LIST_PUSH(self->builder.arena, self->exits, exit);
    emit_jump(&self->builder, OP_ifne, exit);
    return false;
}

static bool (*const probe_kinds[])(Prober *self) = {
    [PROBE_EVERYTHING] = probe_everything,
    [PROBE_COMPUTATIONS] = probe_computation,
    [PROBE_COVERAGE] = probe_block,
    [PROBE_FUEL] = probe_fuel,
};

/* Returns whether the code has probes, and still fits. */
static bool probe_code(Prober *self, ProbeKind kind) {
    size_t known = self->out->sites.count, count = self->original->insns.count;
    for (self->site.insn = 0; self->site.insn < count; self->site.insn++) {
        bool runs = insn_is_real(current_insn(self)) && self->types->before[self->site.insn].reached;
        if (!runs || !probe_kinds[kind](self)) emit_insn(&self->builder, *current_insn(self));
    }
    /* These come after every handler's range, so that nothing in the method can catch what they throw. */
    VEC_FOREACH (exit, self->exits) {
        bind_label(&self->builder, *exit);
        emit(&self->builder, OP_aconst_null);
        emit(&self->builder, OP_athrow);
    }
    size_t added = self->builder.code->insns.count - count;
    if (self->types->before[count].offset + added * PROBE_INSN_BYTES > MOST_CODE) self->out->sites.count = known;
    return self->out->sites.count > known;
}

typedef struct {
    Arena arena;
    CaseHierarchy hierarchy;
    const CaseModel *model;
    ProbedCase out;
    ProbeKind kind;
    int32_t fuel;
} Insertion;

/* Returns NULL if the method is to stay as it is. */
static CodeModel *probed_code(Insertion *self, Site site) {
    const MemberModel *method = site_method(self->model, site);
    Arena scratch = {0};
    CodeTypes types;
    CodeModel *code = NULL;
    if (method->code &&
        code_types(&scratch, &self->hierarchy, self->model->classes.items[site.klass], method, &types) &&
        types.max_locals + MOST_OPERAND_SLOTS <= UINT16_MAX) {
        code = model_copy_member(&self->arena, method)->code;
        code->insns.count = 0;
        code_recompute(code);
        Prober prober = {.builder = {&self->arena, code},
                         .out = &self->out,
                         .original = method->code,
                         .types = &types,
                         .arrivals = code_arrivals(&scratch, method->code),
                         .site = site,
                         .fuel = self->fuel};
        if (!probe_code(&prober, self->kind)) code = NULL;
    }
    arena_free(&scratch);
    return code;
}

static bool write_probed_class(Insertion *self, uint32_t index, const Case *original) {
    ClassModel klass = *self->model->classes.items[index], *only = &klass;
    size_t known = self->out.sites.count;
    klass.verbatim = (Bytes){0};
    LIST_UNSHARE(&self->arena, klass.methods);
    for (uint32_t i = 0; i < klass.methods.count; i++) {
        CodeModel *code = probed_code(self, (Site){index, i, 0});
        if (!code) continue;
        klass.methods.items[i] = arena_copy(&self->arena, klass.methods.items[i], sizeof(MemberModel));
        klass.methods.items[i]->code = code;
    }
    bool written =
        self->out.sites.count > known && model_write(&(CaseModel){{&only, 1, 1}}, original, &self->out.classes, NULL);
    if (!written) self->out.sites.count = known;
    arena_free(&self->arena);
    return written;
}

ProbedCase probes_insert(const CaseModel *model, const Case *original, ProbeKind kind, int32_t fuel) {
    Insertion self = {.hierarchy = case_hierarchy_open(model, NULL), .model = model, .kind = kind, .fuel = fuel};
    for (uint32_t i = 0; i < original->classes.count; i++) {
        const CaseClass *entry = &original->classes.items[i];
        if (!write_probed_class(&self, i, original)) case_add(&self.out.classes, entry->name, entry->bytes);
    }
    support_add_probe(&self.out.classes);
    case_hierarchy_close(&self.hierarchy);
    return self.out;
}

void probed_case_free(ProbedCase *probed) {
    case_free(&probed->classes);
    VEC_FREE(probed->sites);
}
