/* pop, dup and swap, in every form that JVMS 6.5 lists. */
#include "fuzz/gen/arithmetic.h"

enum { MOST_SLOTS = 16 };

/* An entry for each slot. The upper half of a long or double is NULL. */
typedef struct {
    const Type *slots[MOST_SLOTS];
    int count;
} Stack;

static void push_operand(Body *body, Stack *stack) {
    const Type *type = pick_local_type(body->program);
    (CHANCE(body, 70) ? push_leaf : push_value)(body, type);
    stack->slots[stack->count++] = type;
    if (type_slots(type->letter) == 2) stack->slots[stack->count++] = NULL;
}

/* A shuffle fits if it moves whole values only: each upper half must come right after its lower half. */
static bool try_shuffle(Stack *stack, Opcode opcode) {
    const char *pops = opcode_table[opcode].pops, *pushes = opcode_table[opcode].pushes;
    int taken = (int)strlen(pops), base = stack->count - taken;
    if (base < 0 || !stack->slots[base] || base + strlen(pushes) > MOST_SLOTS) return false;
    Stack after = *stack;
    after.count = base;
    for (const char *letter = pushes; *letter; letter++) {
        const Type *type = stack->slots[base + *letter - 'a'];
        if (!type && (letter == pushes || letter[-1] != *letter - 1)) return false;
        after.slots[after.count++] = type;
    }
    *stack = after;
    return true;
}

/* A value may go into a variable whose old value is still further down. */
static void consume(Body *body, const Type *type) {
    Variable *variable = CHANCE(body, 30) ? pick_variable(body, type, TO_WRITE) : NULL;
    if (variable)
        store_variable(body, variable);
    else
        observe(body, type);
}

static bool shuffle_chain(Body *body) {
    Stack stack = {0};
    for (int wanted = BETWEEN(body, 2, 4); stack.count < wanted;) push_operand(body, &stack);
    for (int left = BETWEEN(body, 1, 2), attempt = 0; left > 0 && attempt < 12; attempt++) {
        Opcode opcode = (Opcode)BETWEEN(body, OP_pop, OP_swap);
        if (!try_shuffle(&stack, opcode)) continue;
        emit(body->code, opcode);
        left--;
    }
    if (CHANCE(body, 15)) emit_block_over_stack(body, 1);
    while (stack.count > 0) {
        const Type *type = stack.slots[--stack.count];
        if (type) consume(body, type);
    }
    return true;
}

/* Two values become three or change places, and operators that care for order make one of them. */
static bool shuffled_operands(Body *body, const Type *type) {
    static const Opcode for_one_slot[] = {OP_swap, OP_swap, OP_dup, OP_dup_x1}, for_two[] = {OP_dup2, OP_dup2_x2};
    Opcode opcode = type_slots(type->letter) == 2 ? PICK(body, for_two) : PICK(body, for_one_slot);
    push_value(body, type);
    push_value(body, type);
    emit(body->code, opcode);
    if (opcode != OP_swap) emit(body->code, pick_safe_operator(body, type));
    emit(body->code, typed_opcode(OP_isub, type));
    return true;
}

const Construct shuffle_constructs[] = {
    {14, NEEDS(SHUFFLES), .statement = shuffle_chain},
    {6, NEEDS(SHUFFLES), .value = shuffled_operands, .gives = "IJFD"},
    {0},
};
