#include "vm/interp/translate/translator.h"

#include "vm/interp/sequences.h"

static void record_aliases(Translator *t) {
    for (uint16_t i = 0; t->lazy >> i; i++) {
        const Operand *operand = &t->operands[i];
        if (!(t->lazy >> i & 1) || operand->kind != OPERAND_SLOT || operand->slot >= 0) continue;
        uint16_t local = (uint16_t)((t->routine->locals_size + operand->slot) / sizeof(Slot));
        VEC_PUSH(t->aliases, (Alias){(uint32_t)t->insns.count, i, local});
    }
    t->merged = t->lazy;
}

Insn *emit(Translator *t, Step step) {
    if (t->merged) record_aliases(t);
    VEC_PUSH(t->positions, (Position){(uint16_t)t->offset, (uint16_t)step, (uint16_t)step, (uint16_t)t->lazy,
                                      (int16_t)t->registers[ACC_BITS].cached, (int16_t)t->registers[ACC_BITS].held,
                                      t->in_prologue, false});
    VEC_PUSH(t->insns, (Insn){0});
    t->producer = NO_INSN;
    t->used = 0;
    return &VEC_LAST(t->insns);
}

Insn *emit_continuation(Translator *t) {
    unsigned used = t->used;
    Insn *first = emit(t, STEP_continuation) - 1;
    t->used = used;
    return first;
}

void link_later(Translator *t, const Insn *insn) { t->positions.items[insn - t->insns.items].step = STEP_link_site; }

void aim(Translator *t, const Insn *insn, uint32_t target) {
    VEC_PUSH(t->jumps, (Jump){(uint32_t)(insn - t->insns.items), target, NULL});
}

void aim_row(Translator *t, const Insn **row, uint32_t target) { VEC_PUSH(t->jumps, (Jump){0, target, row}); }

void place_label(Translator *t) {
    bool jumps_here =
        t->insns.count && VEC_LAST(t->positions).step == STEP_jump && VEC_LAST(t->jumps).offset == t->offset;
    /* A block without instructions may lie in between, and its label would be left pointing one too far. */
    if (jumps_here && !t->routine->plain && t->last_label != t->insns.count) {
        t->insns.count--;
        t->positions.count--;
        t->jumps.count--;
    }
    /* A constructor's first instruction may be replaced by one that starts it anew, so no loop must lead there. */
    if (!t->insns.count && t->offset && method_is_constructor(t->method)) {
        emit(t, STEP_skip_call);
        emit_continuation(t);
    }
    t->last_label = t->labels[t->offset] = (uint32_t)t->insns.count;
    if (t->marks[t->offset] & MARK_LANDING) VEC_PUSH(t->landings, (Landing){t->offset, (uint32_t)t->insns.count});
}

Routine *finish_routine(Translator *t) {
    size_t length = t->insns.count;
    Routine *routine = arena_alloc(t->arena, sizeof *routine + length * sizeof(Insn));
    *routine = *t->routine;
    memcpy(routine->code, t->insns.items, length * sizeof(Insn));
    VEC_FOREACH (jump, t->jumps)
        *(jump->row ? jump->row : &routine->code[jump->index].target) = &routine->code[t->labels[jump->offset]];
    routine->length = (uint32_t)length;
    routine->positions = arena_copy(t->arena, t->positions.items, length * sizeof(Position));
    routine->landings = arena_copy(t->arena, t->landings.items, t->landings.count * sizeof(Landing));
    routine->aliases = arena_copy(t->arena, t->aliases.items, t->aliases.count * sizeof(Alias));
    routine->alias_count = (uint32_t)t->aliases.count;
    routine->landing_count = (uint32_t)t->landings.count;
    for (uint32_t i = 0; i < length; i++)
        if (routine->positions[i].step != STEP_continuation) choose_handler(routine, i);
    VEC_FREE(t->insns);
    VEC_FREE(t->positions);
    VEC_FREE(t->landings);
    VEC_FREE(t->aliases);
    VEC_FREE(t->jumps);
    return routine;
}
