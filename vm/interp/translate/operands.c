#include "vm/interp/translate/operands.h"

/* The registers that repeated one slot now repeat another. */
static void rename_slot(Translator *t, int32_t slot, int32_t successor) {
    if (t->routine->plain || successor != (int16_t)successor) successor = NO_SLOT;
    for (int i = 0; i < ACC_COUNT; i++) {
        if (t->registers[i].cached == slot) t->registers[i].cached = successor;
        if (t->registers[i].held == slot) t->registers[i].held = successor;
    }
}

/* Follows the last instruction, which has written the slot. */
static void cache(Translator *t, int32_t slot, ValueType type) {
    Accumulator accumulator = accumulator_for(type);
    rename_slot(t, slot, NO_SLOT);
    if (!(t->used >> accumulator & 1)) t->registers[accumulator].held = t->registers[accumulator].cached;
    t->registers[accumulator].cached = !t->routine->plain && slot == (int16_t)slot ? slot : NO_SLOT;
}

bool is_cached(const Translator *t, Operand operand, ValueType type) {
    return operand.kind == OPERAND_SLOT && operand.slot == t->registers[accumulator_for(type)].cached;
}

/* Whether the first of two inputs is held, the second is in the accumulator, and the family has a step for that. */
static bool fits_registers(const Translator *t, Family family, unsigned variant, const Input *inputs) {
    Operand left = operand_at(t, inputs[0].index);
    return left.kind == OPERAND_SLOT && left.slot == t->registers[accumulator_for(inputs[0].type)].held &&
           is_cached(t, operand_at(t, inputs[1].index), inputs[1].type) && find_step(family, variant, FORM_HA);
}

static void emit_copy(Translator *t, int32_t slot, Operand operand) {
    if (operand.kind == OPERAND_FILLER) return;
    bool cached = is_cached(t, operand, TYPE_J);
    Step step = operand.kind == OPERAND_CONSTANT ? STEP_constant
                : operand.addend                 ? (cached ? STEP_iadd_AI : STEP_iadd_SI)
                                                 : (cached ? STEP_move_A : STEP_move_S);
    Insn *insn = emit(t, step);
    t->used = (unsigned)cached << ACC_BITS;
    insn->dst = slot;
    insn->a = operand.slot;
    insn->bits = (uint64_t)(operand.kind == OPERAND_CONSTANT ? operand.bits : operand.addend);
    cache(t, slot, TYPE_J);
}

static void make_lazy(Translator *t, uint32_t index, Operand operand) {
    t->operands[index] = operand;
    t->lazy |= 1U << index;
}

static void push_slot(Translator *t, Operand operand) {
    if (t->depth < t->lazy_limit)
        make_lazy(t, t->depth, operand);
    else
        emit_copy(t, home_of(t->depth), operand);
    t->depth++;
}

void push(Translator *t, Operand operand, ValueType type) {
    push_slot(t, operand);
    if (slots_of(type) == 2) push_slot(t, (Operand){.kind = OPERAND_FILLER});
}

void push_constant(Translator *t, int64_t bits, ValueType type) {
    push(t, (Operand){.kind = OPERAND_CONSTANT, .bits = bits}, type);
}

void pop_to(Translator *t, uint32_t depth) {
    t->depth = depth;
    if (depth < LAZY_LIMIT) t->lazy &= (1U << depth) - 1;
}

void materialize(Translator *t, uint32_t index) {
    if (!is_lazy(t, index)) return;
    emit_copy(t, home_of(index), t->operands[index]);
    t->lazy &= ~(1U << index);
}

void materialize_below(Translator *t, uint32_t index) {
    for (uint32_t i = 0; t->lazy && i < index && i < LAZY_LIMIT; i++) materialize(t, i);
}

/* Whether a constant can be given in 32 bits, and those bits. */
static bool narrow(int64_t bits, ValueType type, int32_t *field) {
    Slot wide = {.j = bits}, single = {.f = type == TYPE_D ? (float)wide.d : 0};
    *field = type == TYPE_D ? single.i : (int32_t)bits;
    if (type == TYPE_D) return (Slot){.d = single.f}.j == bits;
    return type != TYPE_J || *field == bits;
}

static bool is_index(Family family, unsigned input) {
    return input == 1 && (family == FAMILY_load_element || family == FAMILY_store_element);
}

static bool takes_wide_constant(Family family, unsigned input) { return input == 1 && family == FAMILY_binary; }

static unsigned choose_form(Translator *t, Family family, unsigned variant, const Input *inputs, unsigned count) {
    unsigned form = 0;
    for (unsigned i = count; i--;) {
        Operand operand = operand_at(t, inputs[i].index);
        if (is_index(family, i) || (operand.kind == OPERAND_SLOT && !operand.addend)) continue;
        int32_t field;
        bool fits = operand.kind == OPERAND_CONSTANT &&
                    (takes_wide_constant(family, i) || narrow(operand.bits, inputs[i].type, &field));
        if (fits && !form && find_step(family, variant, FROM_INSN << 2 * i))
            form = FROM_INSN << 2 * i;
        else
            materialize(t, inputs[i].index);
    }
    if (count == 2 && fits_registers(t, family, variant, inputs)) return FORM_HA;
    for (unsigned i = count; i--;) {
        unsigned with_acc = form | FROM_ACC << 2 * i;
        if (is_cached(t, operand_at(t, inputs[i].index), inputs[i].type) && find_step(family, variant, with_acc))
            return with_acc;
    }
    return form;
}

static bool refers_to(const Translator *t, uint32_t index, int32_t slot) {
    Operand operand = operand_at(t, index);
    return operand.kind == OPERAND_SLOT && operand.slot == slot;
}

/* Whether the last instruction's result is used up by one input that comes from the accumulator. */
static bool uses_up_result(const Translator *t, unsigned form, const Input *inputs, unsigned count) {
    bool used = false;
    for (unsigned i = 0; t->producer != NO_INSN && i < count; i++) {
        if (!refers_to(t, inputs[i].index, t->insns.items[t->producer].dst)) continue;
        if (is_lazy(t, inputs[i].index) || source_in(form, i) != FROM_ACC) return false;
        used = true;
    }
    return used;
}

Insn *emit_with_inputs(Translator *t, Family family, unsigned variant, const Input *inputs, unsigned count) {
    unsigned form = choose_form(t, family, variant, inputs, count);
    if (uses_up_result(t, form, inputs, count)) t->positions.items[t->producer].passes = true;
    Insn *insn = emit(t, find_step(family, variant, form));
    int32_t *fields[] = {&insn->a, family == FAMILY_branch ? &insn->dst : &insn->b, &insn->dst};
    for (unsigned i = 0; i < count && i < COUNT_OF(fields); i++) {
        Operand operand = operand_at(t, inputs[i].index);
        bool constant = operand.kind == OPERAND_CONSTANT;
        if (source_in(form, i) == FROM_ACC) t->used |= 1U << accumulator_for(inputs[i].type);
        if (is_index(family, i)) {
            insn->b = constant ? (int32_t)offsetof(Frame, zero) : operand.slot;
            insn->c = constant ? (int32_t)operand.bits : operand.addend;
        } else if (!constant) {
            *fields[i] = operand.slot;
        } else if (takes_wide_constant(family, i)) {
            insn->bits = (uint64_t)operand.bits;
        } else {
            narrow(operand.bits, inputs[i].type, fields[i]);
        }
    }
    return insn;
}

bool order_inputs(Translator *t, Family family, unsigned variant, Input *inputs) {
    for (unsigned i = 0; i < 2; i++)
        if (operand_at(t, inputs[i].index).addend) materialize(t, inputs[i].index);
    if (fits_registers(t, family, variant, inputs)) return false;
    if (!is_constant(t, inputs[0].index) && !is_cached(t, operand_at(t, inputs[1].index), inputs[1].type)) return false;
    swap_inputs(inputs);
    return true;
}

void push_result(Translator *t, Insn *insn, uint32_t index, ValueType type) {
    pop_to(t, index);
    insn->dst = home_of(t->depth++);
    if (slots_of(type) == 2) push_slot(t, (Operand){.kind = OPERAND_FILLER});
    cache(t, insn->dst, type);
    if (!t->routine->plain) t->producer = (int32_t)(insn - t->insns.items);
}

void reinterpret(Translator *t, ValueType from, ValueType to) {
    uint32_t index = top_value(t, from);
    if (operand_at(t, index).addend) materialize(t, index);
    pop_to(t, index + slots_of(to));
}

/* The last instruction writes the local itself, and the copies that `dup` left of its result refer to that. */
static void redirect_result(Translator *t, uint32_t index, int32_t home, int32_t slot) {
    t->insns.items[t->producer].dst = slot;
    t->producer = NO_INSN;
    rename_slot(t, slot, NO_SLOT);
    rename_slot(t, home, slot);
    for (uint32_t i = 0; i < index && i < LAZY_LIMIT; i++)
        if (refers_to(t, i, home)) make_lazy(t, i, (Operand){.slot = slot, .addend = operand_at(t, i).addend});
}

void store_local(Translator *t, uint32_t local, ValueType type) {
    uint32_t index = top_value(t, type);
    int32_t slot = local_slot(t, local), last_slot = local_slot(t, local + slots_of(type) - 1);
    for (uint32_t i = 0; t->lazy && i < index && i < LAZY_LIMIT; i++)
        if (refers_to(t, i, slot) || refers_to(t, i, last_slot)) materialize(t, i);
    Operand value = operand_at(t, index);
    if (t->producer != NO_INSN && !value.addend && refers_to(t, index, t->insns.items[t->producer].dst))
        redirect_result(t, index, value.slot, slot);
    else
        emit_copy(t, slot, value);
    pop_to(t, index);
}

void increment_local(Translator *t, uint32_t local, int32_t increment) {
    int32_t slot = local_slot(t, local);
    emit_copy(t, slot, (Operand){.slot = slot, .addend = increment});
    for (uint32_t i = 0; i < t->depth && i < LAZY_LIMIT; i++)
        if (refers_to(t, i, slot))
            t->operands[i].addend = (int32_t)((uint32_t)t->operands[i].addend - (uint32_t)increment);
}

enum { MOST_SHUFFLED = 6 };

typedef struct {
    int32_t slot;
    Operand value;
} Move;

static bool is_read(const Move *moves, uint32_t count, uint32_t except) {
    for (uint32_t i = 0; i < count; i++)
        if (i != except && moves[i].value.kind == OPERAND_SLOT && moves[i].value.slot == moves[except].slot)
            return true;
    return false;
}

/* As if all at once. A cycle is broken by saving one value above the deepest operand. */
static void emit_moves(Translator *t, Move *moves, uint32_t count) {
    while (count) {
        uint32_t next = 0;
        while (next < count && is_read(moves, count, next)) next++;
        if (next == count) {
            int32_t spare = home_of(t->routine->stack_slots), saved = moves[next = 0].slot;
            emit_copy(t, spare, (Operand){.slot = saved});
            for (uint32_t i = 0; i < count; i++)
                if (moves[i].value.slot == saved) moves[i].value.slot = spare;
        }
        emit_copy(t, moves[next].slot, moves[next].value);
        moves[next] = moves[--count];
    }
}

void shuffle(Translator *t, const OpcodeInfo *info) {
    uint32_t base = t->depth - (uint32_t)strlen(info->pops), count = (uint32_t)strlen(info->pushes), move_count = 0;
    Operand results[MOST_SHUFFLED];
    Move moves[MOST_SHUFFLED];
    for (uint32_t i = 0; i < count; i++) {
        Operand value = operand_at(t, base + (uint32_t)(info->pushes[i] - 'a')), at_home = {.slot = home_of(base + i)};
        uint32_t first = (uint32_t)(strchr(info->pushes, info->pushes[i]) - info->pushes);
        bool may_be_lazy = base + i < t->lazy_limit,
             is_shuffled = value.kind == OPERAND_SLOT && value.slot >= home_of(base);
        if (may_be_lazy && (!is_shuffled || first < i)) {
            results[i] = first < i ? results[first] : value;
            continue;
        }
        results[i] = at_home;
        if (!is_shuffled || value.slot != at_home.slot || value.addend)
            moves[move_count++] = (Move){at_home.slot, value};
    }
    emit_moves(t, moves, move_count);
    pop_to(t, base);
    for (uint32_t i = 0; i < count; i++, t->depth++)
        if (results[i].kind != OPERAND_SLOT || results[i].slot != home_of(base + i)) make_lazy(t, base + i, results[i]);
}
