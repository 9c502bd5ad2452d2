/* The operand stack during translation. A load or a constant adds no instruction: its user takes it from where it is.
 * Operands are numbered from the bottom. */
#pragma once

#include "vm/interp/translate/translator.h"

static inline bool is_lazy(const Translator *t, uint32_t index) { return index < LAZY_LIMIT && (t->lazy >> index & 1); }

static inline Operand operand_at(const Translator *t, uint32_t index) {
    return is_lazy(t, index) ? t->operands[index] : (Operand){.slot = home_of(index)};
}

static inline bool is_constant(const Translator *t, uint32_t index) {
    return operand_at(t, index).kind == OPERAND_CONSTANT;
}
static inline uint32_t slots_of(ValueType type) { return type == TYPE_J || type == TYPE_D ? 2 : 1; }

/* The index of the topmost value, which has this type. */
static inline uint32_t top_value(const Translator *t, ValueType type) { return t->depth - slots_of(type); }

/* Whether the accumulator for the type holds the operand. */
bool is_cached(const Translator *t, Operand operand, ValueType type);

void push(Translator *t, Operand operand, ValueType type);
void push_constant(Translator *t, int64_t bits, ValueType type);
void pop_to(Translator *t, uint32_t depth);

/* Puts an operand, or all those below an index, in its home. */
void materialize(Translator *t, uint32_t index);
void materialize_below(Translator *t, uint32_t index);

/* An operand that an instruction uses. */
typedef struct {
    uint32_t index;
    ValueType type;
} Input;

static inline void swap_inputs(Input *inputs) {
    Input first = inputs[0];
    inputs[0] = inputs[1];
    inputs[1] = first;
}

/* Adds the family's step in the form that suits where the inputs are. */
Insn *emit_with_inputs(Translator *t, Family family, unsigned variant, const Input *inputs, unsigned count);

/* Exchanges two inputs if that suits a family in which only the second can be a constant, and only the first can be in
 * the accumulator. Returns whether it did. */
bool order_inputs(Translator *t, Family family, unsigned variant, Input *inputs);

/* Replaces the operands from `index` up with the instruction's result. */
void push_result(Translator *t, Insn *insn, uint32_t index, ValueType type);

/* Takes the bits of the topmost value as one of a type that is no wider. */
void reinterpret(Translator *t, ValueType from, ValueType to);

void store_local(Translator *t, uint32_t local, ValueType type);
void increment_local(Translator *t, uint32_t local, int32_t increment);

/* pop, dup, swap and their kin. */
void shuffle(Translator *t, const OpcodeInfo *info);
