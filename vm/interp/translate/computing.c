#include "vm/interp/translate/computing.h"

#include "vm/interp/translate/operands.h"

/* An int plus a constant stays lazy. */
static bool fold_addition(Translator *t, Operation opcode) {
    uint32_t left = t->depth - 2, right = t->depth - 1;
    if (opcode == OP_iadd && is_constant(t, left) && is_lazy(t, right)) {
        left = right;
        right = t->depth - 2;
    }
    if (!is_lazy(t, left) || is_constant(t, left) || !is_constant(t, right)) return false;
    Operand sum = operand_at(t, left);
    uint32_t amount = (uint32_t)operand_at(t, right).bits;
    sum.addend = (int32_t)((uint32_t)sum.addend + (opcode == OP_iadd ? amount : -amount));
    pop_to(t, t->depth - 2);
    push(t, sum, TYPE_I);
    return true;
}

static bool divide_by_constant(Translator *t, Operation opcode, const Input *inputs) {
    Operand right = operand_at(t, inputs[1].index);
    bool is_long = inputs[0].type == TYPE_J;
    int64_t divisor = is_long ? right.bits : (int32_t)right.bits;
    if (right.kind != OPERAND_CONSTANT || divisor < 2 || !find_step(FAMILY_divide_by_constant, opcode, FORM_S))
        return false;
    if (divisor <= INT32_MAX && __builtin_popcountll((uint64_t)divisor) == 1) {
        Insn *insn = emit_with_inputs(t, FAMILY_divide_by_power, opcode, inputs, 1);
        insn->b = (int32_t)divisor - 1;
        insn->c = __builtin_ctzll((uint64_t)divisor);
        push_result(t, insn, inputs[0].index, inputs[0].type);
        return true;
    }
    int divisor_bits = 64 - __builtin_clzll((uint64_t)divisor - 1), scale = divisor_bits + (is_long ? 63 : 31);
    emit_with_inputs(t, FAMILY_divide_by_constant, opcode, inputs, 1)->bits = (uint64_t)divisor;
    Insn *insn = emit_continuation(t);
    insn[1].bits = (uint64_t)(((unsigned __int128)1 << scale) / (uint64_t)divisor + 1);
    insn[1].a = is_long ? scale - 64 : scale;
    push_result(t, insn, inputs[0].index, inputs[0].type);
    return true;
}

static bool is_commutative(Operation operation) {
    return (operation >= OP_iadd && operation <= OP_dadd) || (operation >= OP_imul && operation <= OP_dmul) ||
           (operation >= OP_iand && operation <= OP_lxor) || (operation >= OP_imin && operation <= OP_dmax);
}

static void translate_binary(Translator *t, Operation operation) {
    if ((operation == OP_iadd || operation == OP_isub) && fold_addition(t, operation)) return;
    ValueType left = popped_type(operation, 0), right = popped_type(operation, 1);
    uint32_t base = top_value(t, right) - slots_of(left);
    Input inputs[] = {{base, left}, {top_value(t, right), right}};
    if (divide_by_constant(t, operation, inputs)) return;
    if ((operation == OP_isub || operation == OP_lsub) && is_constant(t, inputs[1].index)) {
        t->operands[inputs[1].index].bits = (int64_t)-(uint64_t)t->operands[inputs[1].index].bits;
        operation -= OP_isub - OP_iadd;
    }
    if (is_commutative(operation)) order_inputs(t, FAMILY_binary, operation, inputs);
    push_result(t, emit_with_inputs(t, FAMILY_binary, operation, inputs, 2), base, pushed_type(operation));
}

void translate_arithmetic(Translator *t, Operation operation) {
    if (is_binary(operation)) {
        translate_binary(t, operation);
    } else if (operation == OP_l2i) {
        reinterpret(t, TYPE_J, TYPE_I);
    } else {
        Input input = {top_value(t, popped_type(operation, 0)), popped_type(operation, 0)};
        push_result(t, emit_with_inputs(t, FAMILY_unary, operation, &input, 1), input.index, pushed_type(operation));
    }
}

/* In the order of the opcodes, from iaload on and from iastore on. */
static const ValueType element_types[] = {TYPE_I, TYPE_J, TYPE_F, TYPE_D, TYPE_L, TYPE_B, TYPE_C, TYPE_S};

void translate_element_load(Translator *t, Opcode opcode) {
    ValueType type = element_types[opcode - OP_iaload];
    Input inputs[] = {{t->depth - 2, TYPE_L}, {t->depth - 1, TYPE_I}};
    push_result(t, emit_with_inputs(t, FAMILY_load_element, loaded_as(type), inputs, 2), inputs[0].index, type);
}

void translate_element_store(Translator *t, Opcode opcode) {
    ValueType type = element_types[opcode - OP_iastore];
    uint32_t value = top_value(t, type);
    Input inputs[] = {{value - 2, TYPE_L}, {value - 1, TYPE_I}, {value, type}};
    emit_with_inputs(t, FAMILY_store_element, stored_as(type), inputs, 3);
    pop_to(t, inputs[0].index);
}
