#include "vm/flow/shortcuts.h"

/* Each opcode gets its own copy of these functions, in which its row of opcodes.def is constant. */
#define SPECIALIZED static inline __attribute__((always_inline))

typedef struct {
    Flow *flow;
    VType *stack;
    uint32_t depth, limit, deepest;
} Cursor;

SPECIALIZED uint32_t slots_of(char letter) { return letter == 'J' || letter == 'D' ? 2 : letter != '\0'; }

SPECIALIZED bool is_of_letter(VType type, char letter) {
    return letter == 'A' ? vtype_is_object(type) : type == vtype_of_letter(letter);
}

/* Pops `pops` slots, which are there, and pushes `type`, which is of `letter`. */
SPECIALIZED bool replace(Cursor *cursor, uint32_t pops, char letter, VType type) {
    uint32_t base = cursor->depth - pops, pushes = slots_of(letter);
    if (pushes > pops && base + pushes > cursor->limit) return false;
    if (pushes > 0) cursor->stack[base] = type;
    if (pushes > 1) cursor->stack[base + 1] = ITEM_Top;
    cursor->depth = base + pushes;
    if (pushes > pops && cursor->depth > cursor->deepest) cursor->deepest = cursor->depth;
    return true;
}

SPECIALIZED bool load(Cursor *cursor, uint32_t local, char letter) {
    VType type = cursor->flow->locals.slots[local];
    return is_of_letter(type, letter) && replace(cursor, 0, letter, type);
}

/* A handler has to see each change to the locals. */
SPECIALIZED bool store(Cursor *cursor, uint32_t local, char letter) {
    uint32_t slots = slots_of(letter);
    if (cursor->flow->code->handler_count || cursor->depth < slots ||
        !is_of_letter(cursor->stack[cursor->depth - slots], letter))
        return false;
    cursor->depth -= slots;
    flow_store(cursor->flow, local, cursor->stack[cursor->depth]);
    return true;
}

/* Without a hierarchy, every reference is ITEM_Null. */
SPECIALIZED bool is_array_for(const Flow *flow, VType type, Opcode opcode) {
    return flow->types->hierarchy ? vtype_component_letter(type) == opcode_component_letter(opcode) : type == ITEM_Null;
}

/* Constants, arithmetic and array elements, none of which has more than three operands. */
SPECIALIZED bool compute(Cursor *cursor, Opcode opcode, const char *pops, char result) {
    const char letters[] = {pops[0], (char)(pops[0] ? pops[1] : 0), (char)(pops[0] && pops[1] ? pops[2] : 0)};
    uint32_t second = slots_of(letters[0]), third = second + slots_of(letters[1]), slots = third + slots_of(letters[2]);
    if (cursor->depth < slots) return false;
    const VType *operands = cursor->stack + (cursor->depth - slots);
    if ((letters[1] && !is_of_letter(operands[second], letters[1])) ||
        (letters[2] && !is_of_letter(operands[third], letters[2])))
        return false;
    if (letters[0] == 'A' && !is_array_for(cursor->flow, operands[0], opcode)) return false;
    if (letters[0] && letters[0] != 'A' && !is_of_letter(operands[0], letters[0])) return false;
    bool is_element = opcode == OP_aaload && operands[0] != ITEM_Null;
    return replace(cursor, slots, result,
                   is_element      ? operands[0] - VTYPE_DIMENSION
                   : result == 'A' ? ITEM_Null
                                   : vtype_of_letter(result));
}

SPECIALIZED bool take(Cursor *cursor, const uint8_t *at, Opcode opcode, const char *pops, const char *pushes) {
    VType top = cursor->depth && (opcode == OP_dup || opcode == OP_pop) ? cursor->stack[cursor->depth - 1] : ITEM_Top;
    switch (opcode) {
    case OP_iload ... OP_aload: return load(cursor, at[1], *pushes);
    case OP_iload_0 ... OP_aload_3: return load(cursor, (opcode - OP_iload_0) % 4, *pushes);
    case OP_istore ... OP_astore: return store(cursor, at[1], *pops);
    case OP_istore_0 ... OP_astore_3: return store(cursor, (opcode - OP_istore_0) % 4, *pops);
    case OP_iinc: return cursor->flow->locals.slots[at[1]] == ITEM_Integer;
    case OP_dup: return top != ITEM_Top && replace(cursor, 0, 'A', top);
    case OP_pop: return top != ITEM_Top && replace(cursor, 1, '\0', top);
    case OP_nop ... OP_sipush:
    case OP_iaload ... OP_saload:
    case OP_iastore ... OP_sastore:
    case OP_iadd ... OP_lxor:
    case OP_i2l ... OP_dcmpg: return compute(cursor, opcode, pops, *pushes);
    default: return false;
    }
}

SPECIALIZED uint32_t length_of(OperandFormat format) {
    return format == FORMAT_NONE ? 1 : format == FORMAT_BYTE || format == FORMAT_LOCAL ? 2 : 3;
}

/* Returns the instruction's length, or 0 if it is left. */
SPECIALIZED uint32_t dispatch(Cursor *cursor, const uint8_t *at) {
    switch (*at) {
#define OPCODE(name, code, format, pops, pushes, control)                                                              \
    case code: return take(cursor, at, code, pops, pushes) ? length_of(FORMAT_##format) : 0;
#include "vm/classfile/opcodes.def"
#undef OPCODE
    default: return 0;
    }
}

uint32_t flow_take_shortcuts(Flow *flow, uint32_t offset) {
    bool handlers_have_news = flow->code->handler_count && flow->changed.start < flow->changed.end;
    if (!flow->has_shortcuts || handlers_have_news || flow->stack.count > ROW_PAGE) return offset;
    Cursor cursor = {flow, flow->stack.slots, flow->stack.count,
                     flow->stack_capacity < ROW_PAGE ? flow->stack_capacity : ROW_PAGE, flow->deepest};
    const uint8_t *code = flow->code->code.data;
    uint8_t *marks = flow->marks;
    for (uint32_t length;
         !(marks[offset] & (MARK_RANGE_START | MARK_TARGET | MARK_LAST)) && (length = dispatch(&cursor, code + offset));
         offset += length)
        marks[offset] |= MARK_REACHED;
    flow->stack.count = cursor.depth;
    flow->stack.origins[0] = NULL;
    flow->deepest = cursor.deepest;
    return offset;
}
