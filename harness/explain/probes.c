#include "harness/explain/probes.h"

#include "fuzz/model/graph.h"
#include "fuzz/model/writer.h"
#include "harness/explain/prober.h"
#include "oracle/run/support.h"

#include <glib.h>

enum {
    MOST_OPERAND_SLOTS = 256,
    /* No instruction of a probe is longer, and no branch grows by more. Past MOST_CODE the estimate is taken to fail.
     */
    PROBE_INSN_BYTES = 4,
    MOST_CODE = 64000,
};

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

static bool probe_block(Prober *self) {
    const Insn *previous = previous_insn(self);
    if (!previous || insn_control(previous) != CONTROL_NEXT || insn_is_call(previous) ||
        self->arrivals[self->site.insn])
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
    emit_int(&self->builder, self->setting);
    call_probe(self, "isSpent", "(I)Z");
    Label exit = new_label(&self->builder);
    LIST_PUSH(self->builder.arena, self->exits, exit);
    emit_jump(&self->builder, OP_ifne, exit);
    return false;
}

static bool probe_cut(Prober *self) {
    if (number_site(self) == FIRST_SITE_NUMBER + self->setting) call_probe(self, "nothing", "()V");
    return false;
}

static bool (*const probe_kinds[])(Prober *self) = {
    [PROBE_EVERYTHING] = probe_everything, [PROBE_COMPUTATIONS] = probe_computation,
    [PROBE_COVERAGE] = probe_block,        [PROBE_FUEL] = probe_fuel,
    [PROBE_SHUFFLES] = probe_shuffle,      [PROBE_CUT] = probe_cut,
};

/* Returns whether the code has probes, and still fits. */
static bool probe_code(Prober *self, ProbeKind kind) {
    size_t known = self->out->sites.count, count = self->original->insns.count;
    if (kind == PROBE_COMPUTATIONS) begin_computations(self);
    for (self->site.insn = 0; self->site.insn < count; self->site.insn++) {
        bool runs = insn_is_real(current_insn(self)) && self->types->before[self->site.insn].reached;
        if (!runs || !probe_kinds[kind](self)) emit_current(self);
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
    int32_t setting;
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
                         .spare = types.max_locals,
                         .method_name = method->name,
                         .setting = self->setting};
        if (!probe_code(&prober, self->kind)) code = NULL;
    }
    arena_free(&scratch);
    return code;
}

static bool write_probed_class(Insertion *self, uint32_t index) {
    ClassModel klass = *self->model->classes.items[index];
    size_t known = self->out.sites.count;
    klass.verbatim = (Bytes){0};
    LIST_UNSHARE(&self->arena, klass.methods);
    for (uint32_t i = 0; i < klass.methods.count; i++) {
        CodeModel *code = probed_code(self, (Site){index, i, 0});
        if (!code) continue;
        klass.methods.items[i] = arena_copy(&self->arena, klass.methods.items[i], sizeof(MemberModel));
        klass.methods.items[i]->code = code;
    }
    bool written = self->out.sites.count > known && model_write_class(&self->hierarchy, &klass, &self->out.classes);
    if (!written) self->out.sites.count = known;
    arena_free(&self->arena);
    return written;
}

ProbedCase probes_insert(const CaseModel *model, const Case *original, ProbeKind kind, int32_t setting) {
    Insertion self = {.hierarchy = case_hierarchy_open(model, NULL), .model = model, .kind = kind, .setting = setting};
    for (uint32_t i = 0; i < original->classes.count; i++) {
        const CaseClass *entry = &original->classes.items[i];
        if (!write_probed_class(&self, i)) case_add(&self.out.classes, entry->name, entry->bytes);
    }
    support_add_probe(&self.out.classes);
    case_hierarchy_close(&self.hierarchy);
    return self.out;
}

void probed_case_free(ProbedCase *probed) {
    case_free(&probed->classes);
    VEC_FREE(probed->sites);
}
