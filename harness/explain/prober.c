#include "harness/explain/prober.h"

#include "oracle/run/support.h"
#include "vm/classfile/descriptor.h"

const Insn *previous_insn(const Prober *self) {
    for (const Insn *insn = current_insn(self); insn-- > self->original->insns.items;)
        if (insn_is_real(insn)) return insn;
    return NULL;
}

int32_t number_site(Prober *self) {
    VEC_PUSH(self->out->sites, self->site);
    return (int32_t)(FIRST_SITE_NUMBER + self->out->sites.count - 1);
}

void store_spare(Prober *self, char type, uint32_t offset) {
    emit_store(&self->builder, type, (uint16_t)(self->spare + offset));
    if (type == 'L') self->spare_references = MAX(self->spare_references, offset + 1);
}

void forget_spares(Prober *self) {
    while (self->spare_references) {
        emit_int(&self->builder, 0);
        store_spare(self, 'I', --self->spare_references);
    }
}

void emit_current(Prober *self) {
    const Insn *insn = current_insn(self);
    if (!insn_is_real(insn) || insn_control(insn) != CONTROL_NEXT) forget_spares(self);
    emit_insn(&self->builder, *insn);
}

void call_probe(Prober *self, const char *name, const char *descriptor) {
    emit_member(&self->builder, OP_invokestatic, PROBE_CLASS, name, descriptor);
}

void end_line(Prober *self, const char *name, int32_t number) {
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

void pass_stack(Prober *self, const InsnTypes *types, uint32_t slots) {
    uint32_t bottom = types->depth, floor = types->depth - MIN(slots, types->depth);
    while (bottom > floor && value_start(types, bottom) >= floor &&
           item_letter(&types->stack[value_start(types, bottom)]))
        bottom = value_start(types, bottom);
    uint32_t spare = self->spare - bottom;
    for (uint32_t at = types->depth; at > bottom;) {
        at = value_start(types, at);
        store_spare(self, item_letter(&types->stack[at]), at - bottom);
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
    emit_load(&self->builder, 'L', (uint16_t)self->spare);
    emit_load(&self->builder, 'I', (uint16_t)(self->spare + 1));
    call_probe(self, "element", "(Ljava/lang/Object;I)V");
}

/* The object is still in the spare local. */
static void pass_lock(Prober *self, const InsnTypes *before) {
    if (item_letter(&before->stack[before->depth - 1]) != 'L') return;
    emit_load(&self->builder, 'L', (uint16_t)self->spare);
    call_probe(self, "lock", "(Ljava/lang/Object;)V");
}

/* An object that is not yet initialised cannot be passed, nor can what lies under it. */
static bool has_plain_inputs(const Prober *self) {
    const InsnTypes *types = current_types(self);
    for (uint32_t at = types->depth; at > types->depth - insn_pops(current_insn(self));) {
        at = value_start(types, at);
        if (!item_letter(&types->stack[at])) return false;
    }
    return true;
}

void probe_around(Prober *self, int32_t number, const char *before_name, const char *after_name) {
    const Insn *insn = current_insn(self);
    const InsnTypes *before = &self->types->before[self->site.insn], *after = before + 1;
    if (opcode_is_shuffle(insn->opcode) && after->reached && !has_plain_inputs(self)) {
        probe_on_stand_ins(self, number, before_name, after_name);
        return;
    }
    pass_stack(self, before, insn_pops(insn));
    if (insn_loads_element(insn)) pass_element(self, before);
    if (insn->opcode == OP_iinc) pass_local(self, 'I', insn->local);
    end_line(self, before_name, number);
    emit_current(self);
    if (insn_control(insn) != CONTROL_NEXT || !after->reached) return;
    pass_stack(self, after, insn_pushes(insn));
    if (insn_stores_element(insn)) pass_element(self, before);
    if (insn->opcode == OP_monitorenter || insn->opcode == OP_monitorexit) pass_lock(self, before);
    if (insn->opcode == OP_iinc) pass_local(self, 'I', insn->local);
    end_line(self, after_name, number);
}
