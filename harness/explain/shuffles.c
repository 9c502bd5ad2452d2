/* Probes for pop, dup and swap, which may move values that no probe can be given. */
#include "harness/explain/prober.h"

#include "vm/classfile/descriptor.h"

/* A copy of the types in which every value of one slot is an int. */
static InsnTypes as_numbers(Arena *arena, const InsnTypes *types) {
    FrameItem *stack = arena_copy(arena, types->stack, types->depth * sizeof *stack);
    for (uint32_t at = types->depth; at > 0; at = value_start(types, at))
        if (value_start(types, at) == at - 1) stack[at - 1] = (FrameItem){.tag = ITEM_Integer};
    return (InsnTypes){.reached = true, .depth = types->depth, .stack = stack};
}

void probe_on_stand_ins(Prober *self, int32_t number, const char *before_name, const char *after_name) {
    Builder *builder = &self->builder;
    const Insn *insn = current_insn(self);
    InsnTypes before = as_numbers(builder->arena, current_types(self));
    InsnTypes after = as_numbers(builder->arena, current_types(self) + 1);
    uint32_t floor = before.depth - insn_pops(insn);
    for (uint32_t at = floor; at < before.depth; at += type_slots(item_letter(&before.stack[at])))
        emit_bits(builder, item_letter(&before.stack[at]), at - floor + 1);
    pass_stack(self, &before, insn_pops(insn));
    end_line(self, before_name, number);
    emit_insn(builder, *insn);
    pass_stack(self, &after, insn_pushes(insn));
    end_line(self, after_name, number);
    for (uint32_t at = after.depth; at > floor; at = value_start(&after, at))
        store_spare(self, item_letter(&after.stack[value_start(&after, at)]), 0);
    emit_insn(builder, *insn);
}

/* A local can hold an object that is not yet initialised. */
static char local_letter(const FrameItem *item) { return item_letter(item) ? item_letter(item) : 'L'; }

bool probe_shuffle(Prober *self) {
    const Insn *insn = current_insn(self);
    const InsnTypes *types = current_types(self);
    if (!opcode_is_shuffle(insn->opcode)) return false;
    number_site(self);
    if (!(self->setting & shuffle_bit(insn->opcode))) return false;
    uint32_t floor = types->depth - insn_pops(insn);
    for (uint32_t at = floor; at < types->depth; at++)
        if (types->stack[at].tag == ITEM_ReturnAddress) return false;
    for (uint32_t at = types->depth; at > floor;) {
        at = value_start(types, at);
        store_spare(self, local_letter(&types->stack[at]), at - floor);
    }
    for (const char *slot = opcode_table[insn->opcode].pushes; *slot; slot++) {
        uint32_t at = floor + (uint32_t)(*slot - 'a');
        if (value_start(types, at + 1) != at) continue;
        emit_load(&self->builder, local_letter(&types->stack[at]), (uint16_t)(self->spare + at - floor));
    }
    return true;
}
