#include "vm/interp/translate/control.h"

#include "vm/interp/observer.h"
#include "vm/interp/translate/operands.h"
#include "vm/vm.h"

void translate_jump(Translator *t, uint32_t target) {
    materialize_below(t, t->depth);
    aim(t, emit(t, STEP_jump), target);
    t->falls = false;
}

static unsigned relations_of(Opcode branch, Opcode comparison) {
    static const unsigned in_opcode_order[] = {EQUAL, LESS | GREATER, LESS, GREATER | EQUAL, GREATER, LESS | EQUAL};
    unsigned relations =
        in_opcode_order[(branch - (branch >= OP_ifnull ? OP_ifnull : OP_ifeq)) % COUNT_OF(in_opcode_order)];
    unsigned unordered_as = comparison == OP_fcmpl || comparison == OP_dcmpl   ? LESS
                            : comparison == OP_fcmpg || comparison == OP_dcmpg ? GREATER
                                                                               : 0;
    return relations & unordered_as ? relations | UNORDERED : relations;
}

static unsigned mirrored(unsigned relations) {
    return (relations & (EQUAL | UNORDERED)) | (relations & LESS ? GREATER : 0) | (relations & GREATER ? LESS : 0);
}

static bool fold_branch(Translator *t, const Input *inputs, unsigned relations, uint32_t target) {
    if (inputs[0].type != TYPE_I || !is_constant(t, inputs[0].index) || !is_constant(t, inputs[1].index)) return false;
    int32_t a = (int32_t)operand_at(t, inputs[0].index).bits, b = (int32_t)operand_at(t, inputs[1].index).bits;
    pop_to(t, inputs[0].index);
    if (relations & (a < b ? LESS : a > b ? GREATER : EQUAL)) translate_jump(t, target);
    return true;
}

/* Fewer forms make for more superinstructions. An int is compared with a constant by < or >=, and with a slot by < or
 * <=. */
static unsigned normalize(Translator *t, Input *inputs, unsigned relations) {
    bool is_greater = relations == GREATER || relations == (GREATER | EQUAL);
    if (inputs[0].type != TYPE_I) return relations;
    if (is_constant(t, inputs[1].index)) {
        int64_t *bound = &t->operands[inputs[1].index].bits;
        if ((relations != GREATER && relations != (LESS | EQUAL)) || (int32_t)*bound == INT32_MAX) return relations;
        *bound = (int32_t)*bound + 1;
        return relations ^ EQUAL;
    }
    for (int i = 0; i < 2; i++)
        if (is_cached(t, operand_at(t, inputs[i].index), TYPE_I)) return relations;
    if (!is_greater) return relations;
    swap_inputs(inputs);
    return mirrored(relations);
}

static void emit_branch(Translator *t, ValueType type, unsigned relations, uint32_t target) {
    uint32_t base = top_value(t, type) - slots_of(type);
    Input inputs[] = {{base, type}, {top_value(t, type), type}};
    if (fold_branch(t, inputs, relations, target)) return;
    materialize_below(t, base);
    if (order_inputs(t, FAMILY_branch, CONDITION(loaded_as(type), relations), inputs)) relations = mirrored(relations);
    relations = normalize(t, inputs, relations);
    aim(t, emit_with_inputs(t, FAMILY_branch, CONDITION(loaded_as(type), relations), inputs, 2), target);
    pop_to(t, base);
}

void translate_branch(Translator *t, const Instruction *branch, Opcode comparison) {
    const char *pops = opcode_table[comparison == OP_nop ? branch->opcode : comparison].pops;
    ValueType type = value_type(pops[0]);
    if (!pops[1]) push_constant(t, 0, type);
    unsigned relations = relations_of(branch->opcode, comparison);
    if (!t->copying_tail) {
        emit_branch(t, type, relations, (uint32_t)branch->target);
        return;
    }
    /* At the foot of a loop, the way back into the body is the one to take in a single step. */
    unsigned all = type == TYPE_F || type == TYPE_D ? ANY_RELATION : ANY_RELATION ^ UNORDERED;
    emit_branch(t, type, relations ^ all, branch->offset + branch->length);
    if (t->falls) translate_jump(t, (uint32_t)branch->target);
}

void translate_switch(Translator *t, const Instruction *instruction) {
    uint32_t count = instruction->case_count;
    SwitchTable *table = arena_alloc(t->arena, sizeof *table + (count + 1) * sizeof *table->targets);
    int32_t *keys = instruction->opcode == OP_lookupswitch ? ARENA_NEW(t->arena, int32_t, count) : NULL;
    *table = (SwitchTable){instruction->value, count, keys};
    for (uint32_t i = 0; i < count; i++) {
        if (keys) keys[i] = switch_key(instruction, i);
        aim_row(t, &table->targets[i], (uint32_t)switch_target(instruction, i));
    }
    aim_row(t, &table->targets[count], (uint32_t)instruction->target);
    Input key = {t->depth - 1, TYPE_I};
    materialize_below(t, key.index);
    emit_with_inputs(t, FAMILY_select_case, instruction->opcode, &key, 1)->pointer = table;
    pop_to(t, key.index);
    t->falls = false;
}

void translate_subroutine_return(Translator *t, uint32_t local) {
    materialize_below(t, t->depth);
    emit(t, STEP_ret)->a = local_slot(t, local);
    t->falls = false;
}

/* A constant from 0 to 1 is the same in every small type. */
static ValueType returned_as(const Translator *t, ValueType type) {
    Operand value = operand_at(t, top_value(t, type));
    bool needs_no_narrowing = type < TYPE_I && value.kind == OPERAND_CONSTANT && (uint64_t)value.bits <= 1;
    return type == TYPE_I || type == TYPE_L || needs_no_narrowing ? TYPE_J : type;
}

void translate_return(Translator *t) {
    const Method *method = t->method;
    if (method->owner == vm.known.Object && method->owner->constructs_finalizable && method_is_constructor(method))
        emit(t, STEP_finish_construction);
    if (t->routine->uses_monitors) emit(t, STEP_unlock_method);
    if (t->routine->watch) emit(t, STEP_observe)->a = EVENT_RETURN;
    t->falls = false;
    char letter = *descriptor_result(method->info->descriptor);
    if (letter == 'V') {
        emit(t, STEP_return_void);
        return;
    }
    ValueType type = value_type(letter);
    Input input = {top_value(t, type), type};
    emit_with_inputs(t, FAMILY_return_value, returned_as(t, type), &input, 1);
    pop_to(t, input.index);
}
