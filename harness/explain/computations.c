/* Probes for the steps whose outputs follow from the inputs that are reported, in every run on a correct JVM. The two
 * sides' lines can then be matched by their inputs, however long the run is and in whatever order it goes. */
#include "fuzz/model/graph.h"
#include "harness/explain/prober.h"
#include "vm/classfile/descriptor.h"

#include <glib.h>

static bool chooses_handlers(const Prober *self) { return self->original->handlers.count > 1; }

/* The local that holds the number of the last site that could have thrown. */
static uint16_t thrower_local(const Prober *self) { return (uint16_t)self->types->max_locals; }

static void note_thrower(Prober *self, int32_t number) {
    emit_int(&self->builder, number);
    emit_store(&self->builder, 'I', thrower_local(self));
}

void begin_computations(Prober *self) {
    if (!chooses_handlers(self)) return;
    self->spare++;
    note_thrower(self, 0);
}

static bool may_throw(const Insn *insn) {
    static const uint8_t others[] = {OP_idiv, OP_ldiv, OP_irem, OP_lrem};
    return insn_loads_element(insn) || insn_stores_element(insn) ||
           (insn->opcode >= OP_getstatic && insn->opcode <= OP_multianewarray) ||
           memchr(others, (int)insn->opcode, sizeof others);
}

/* The handler follows from the instruction that threw and the exception's class. */
static void probe_handler(Prober *self) {
    const Insn *previous = previous_insn(self);
    if ((self->arrivals[self->site.insn] & (ARRIVES_BY_THROW | ARRIVES_BY_JUMP)) != ARRIVES_BY_THROW || !previous ||
        insn_falls_through(previous))
        return;
    pass_stack(self, current_types(self), 1);
    emit_load(&self->builder, 'I', thrower_local(self));
    emit_int(&self->builder, number_site(self));
    call_probe(self, "handled", "(II)V");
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
    pass_stack(self, current_types(self), insn_pops(insn));
    end_line(self, "beforeDistinct", number);
    forget_spares(self);
    emit_jump(builder, insn->opcode, taken);
    report_branch(self, number, false);
    emit_jump(builder, OP_goto, next);
    bind_label(builder, taken);
    report_branch(self, number, true);
    emit_jump(builder, OP_goto, insn->target);
    bind_label(builder, next);
}

/* A return's output is what the call gives, which the method's name ties to it. */
static void probe_return(Prober *self) {
    pass_stack(self, current_types(self), insn_pops(current_insn(self)));
    emit_string(&self->builder, self->method_name);
    emit_int(&self->builder, number_site(self));
    call_probe(self, "returning", "(Ljava/lang/String;I)V");
}

static bool probe_call(Prober *self) {
    const Insn *call = current_insn(self);
    const InsnTypes *after = current_types(self) + 1;
    if (call->opcode == OP_invokedynamic || g_str_has_prefix(call->symbol->text, "java/") || !after->reached ||
        !strchr("ZBCSIJFD", *descriptor_result(call->symbol->descriptor)))
        return false;
    emit_insn(&self->builder, *call);
    pass_stack(self, after, insn_pushes(call));
    emit_string(&self->builder, call->symbol->name);
    call_probe(self, "returned", "(Ljava/lang/String;)V");
    return true;
}

/* The commonest moves and constants are left out: a fault in one shows in the first few steps of any run. */
static bool is_operation(const Insn *insn) {
    return insn_loads_element(insn) || insn_stores_element(insn) || insn->opcode == OP_arraylength ||
           (insn->opcode >= OP_iconst_2 && insn->opcode <= OP_dconst_1) || insn->opcode == OP_iconst_m1 ||
           (insn->opcode >= OP_dup_x1 && insn->opcode <= OP_dcmpg);
}

bool probe_computation(Prober *self) {
    const Insn *insn = current_insn(self);
    if (chooses_handlers(self)) probe_handler(self);
    if (chooses_handlers(self) && may_throw(insn)) note_thrower(self, number_site(self));
    if (insn->opcode >= OP_ireturn && insn->opcode <= OP_dreturn) probe_return(self);
    if (insn_is_call(insn)) return probe_call(self);
    bool compares = insn->opcode >= OP_ifeq && insn->opcode <= OP_if_icmple;
    bool operates = is_operation(insn);
    if (compares) probe_comparison(self, number_site(self));
    if (operates) probe_around(self, number_site(self), "beforeDistinct", "afterDistinct");
    return compares || operates;
}
