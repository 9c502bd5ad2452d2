/* Arithmetic, conversions and comparisons that give a number. */
#include "fuzz/gen/arithmetic.h"

#include "fuzz/gen/numbers.h"

Opcode typed_opcode(Opcode for_int, const Type *type) { return for_int + type_rank(type->letter); }

Opcode pick_safe_operator(Body *body, const Type *type) {
    static const Opcode operators[] = {OP_iadd, OP_isub, OP_isub, OP_imul};
    return typed_opcode(PICK(body, operators), type);
}

void push_numbers(Body *body, const char *types, const uint64_t *numbers) {
    Scope scope = open_scope(body);
    int slots[2] = {-1, -1};
    for (int i = 0; i < 2 && types[i]; i++) {
        if (CHANCE(body, 55)) continue;
        slots[i] = reserve_slot(body, primitive_type(body->program, types[i]));
        emit_bits(body->code, types[i], numbers[i]);
        emit_store(body->code, types[i], (uint16_t)slots[i]);
    }
    for (int i = 0; i < 2 && types[i]; i++) {
        if (slots[i] < 0)
            emit_bits(body->code, types[i], numbers[i]);
        else
            emit_load(body->code, types[i], (uint16_t)slots[i]);
    }
    close_scope(body, scope);
}

static void push_divisor(Body *body, const Type *type) {
    if (!take_risk(body)) {
        push_value(body, type);
        emit_bits(body->code, type->letter, 1);
        emit(body->code, typed_opcode(OP_ior, type));
    } else if (CHANCE(body, 50)) {
        push_value(body, type);
    } else {
        push_numbers(body, type->descriptor, &(uint64_t){0});
    }
}

void push_operands(Body *body, Opcode opcode) {
    const char *types = opcode_table[opcode].pops;
    uint64_t hard[2] = {0};
    int way = BETWEEN(body, 0, 9);
    if (way < 6) hard_operands(body->random, opcode, hard);
    if (way < 4) {
        push_numbers(body, types, hard);
        return;
    }
    push_value(body, primitive_type(body->program, types[0]));
    if (!types[1]) return;
    const Type *second = primitive_type(body->program, types[1]);
    bool divides = opcode == OP_idiv || opcode == OP_ldiv || opcode == OP_irem || opcode == OP_lrem;
    if (way < 6)
        emit_bits(body->code, types[1], hard[1]);
    else if (divides)
        push_divisor(body, second);
    else
        push_value(body, second);
}

/* The opcodes from iadd to dcmpg take and give numbers alone, and the opcode table says which. */
static bool operation(Body *body, const Type *type) {
    for (int attempt = 0; attempt < 32; attempt++) {
        Opcode opcode = (Opcode)BETWEEN(body, OP_iadd, OP_dcmpg);
        const OpcodeInfo *info = &opcode_table[opcode];
        if (*info->pushes != type->letter || !primitive_type(body->program, *info->pops)) continue;
        push_operands(body, opcode);
        emit(body->code, opcode);
        return true;
    }
    return false;
}

/* A local plus constants, which a translator may add up, and must let overflow. */
static bool offset_variable(Body *body, const Type *type) {
    const Variable *variable = pick_variable(body, type, TO_READ);
    if (!variable) return false;
    load_variable(body, variable);
    for (int count = BETWEEN(body, 1, 2); count > 0; count--) {
        emit_bits(body->code, type->letter, hard_number(body->random, type->letter));
        emit(body->code, typed_opcode(CHANCE(body, 60) ? OP_iadd : OP_isub, type));
    }
    return true;
}

/* A product and a sum are rounded one after the other, never fused. The addend cancels all but the product's error. */
static bool product_and_sum(Body *body, const Type *type) {
    uint64_t factors[2];
    hard_operands(body->random, typed_opcode(OP_imul, type), factors);
    const char *types = opcode_table[typed_opcode(OP_imul, type)].pops;
    for (int i = 0; i < 2; i++) {
        push_numbers(body, types, factors);
        emit(body->code, typed_opcode(OP_imul, type));
    }
    emit(body->code, typed_opcode(OP_isub, type));
    return true;
}

static bool observe_number(Body *body) {
    const Type *type = pick_number_type(body->program);
    push_value(body, type);
    observe(body, type);
    return true;
}

/* Nothing comes between the result and the digest that could hide a sign or a last bit. */
static bool observe_hard_operation(Body *body) {
    Opcode opcode = (Opcode)BETWEEN(body, OP_iadd, OP_dcmpg);
    const OpcodeInfo *info = &opcode_table[opcode];
    const Type *result = primitive_type(body->program, *info->pushes);
    if (!result || !primitive_type(body->program, *info->pops)) return false;
    uint64_t operands[2];
    hard_operands(body->random, opcode, operands);
    push_numbers(body, info->pops, operands);
    emit(body->code, opcode);
    observe(body, result);
    return true;
}

const Construct arithmetic_constructs[] = {
    {70, .value = operation, .gives = "IJFD"},    {6, .value = offset_variable, .gives = "IJ"},
    {1, .value = product_and_sum, .gives = "FD"}, {22, .statement = observe_number},
    {26, .statement = observe_hard_operation},    {0},
};
