#include "vm/flow/operands.h"

#include "vm/classfile/descriptor.h"
#include "vm/flow/failure.h"
#include "vm/flow/members.h"

typedef bool OperandCheck(Flow *flow, const VType *operands);

bool flow_expect(Flow *flow, VerifyRule rule, VType found, VType wanted) {
    return flow_is_assignable(flow, found, wanted) || flow_fail_type(flow, rule, found, wanted);
}

/* `letter` is one of opcodes.def. An uninitialised object counts as a reference here. */
static bool expect_letter(Flow *flow, VerifyRule rule, VType found, char letter) {
    if (letter == 'A') return vtype_is_reference(found) || flow_fail_kind(flow, rule, found, "a reference");
    return found == vtype_of_letter(letter) || flow_fail_type(flow, rule, found, vtype_of_letter(letter));
}

static bool expect_initialized(Flow *flow, VType found) {
    return flow_expect(flow, VERIFY_operand_type, found, VTYPE_OBJECT);
}

static bool check_load(Flow *flow, const VType *operands) {
    const Instruction *instruction = &flow->instruction;
    char letter = (char)(instruction->general == OP_iinc ? 'I' : opcode_table[instruction->general].pushes[0]);
    const VType *local = &flow->locals.slots[instruction->index];
    bool is_broken = vtype_is_wide(local[0]) && type_slots(letter) == 2 && local[1] != flow_second_half(flow, local[0]);
    return expect_letter(flow, VERIFY_local_type, is_broken ? ITEM_Top : local[0], letter);
}

static bool check_ret(Flow *flow, const VType *operands) {
    VType local = flow->locals.slots[flow->instruction.index];
    return vtype_tag(local) == ITEM_ReturnAddress || flow_fail_kind(flow, VERIFY_local_type, local, "a return address");
}

static bool check_array_access(Flow *flow, const VType *operands) {
    Opcode opcode = flow->instruction.opcode;
    char wanted = opcode_component_letter(opcode);
    char found = vtype_component_letter(operands[0]);
    if (operands[0] != ITEM_Null && found != wanted && !(found == 'Z' && wanted == 'B'))
        return flow_fail_kind(flow, VERIFY_array_operand, operands[0], "an array of its own type");
    return opcode != OP_aastore || expect_initialized(flow, operands[2]);
}

static bool check_arraylength(Flow *flow, const VType *operands) {
    return operands[0] == ITEM_Null || vtype_is_array(operands[0]) ||
           flow_fail_kind(flow, VERIFY_array_operand, operands[0], "an array");
}

static bool check_multianewarray(Flow *flow, const VType *operands) {
    for (uint32_t i = 0; i < flow->pops; i++)
        if (!expect_letter(flow, VERIFY_operand_type, operands[i], 'I')) return false;
    return true;
}

static bool check_cast(Flow *flow, const VType *operands) { return expect_initialized(flow, operands[0]); }

/* Type checking lets an uninitialised object be compared and locked. Type inference does not. */
static bool check_identity_use(Flow *flow, const VType *operands) {
    return flow->mode == FLOW_CHECKING ||
           (expect_initialized(flow, operands[0]) && expect_initialized(flow, operands[flow->pops - 1]));
}

static bool check_athrow(Flow *flow, const VType *operands) {
    if (flow->mode == FLOW_INFERRING && vtype_is_array(operands[0]))
        return flow_fail_kind(flow, VERIFY_thrown_type, operands[0], "an object");
    return flow_expect(flow, VERIFY_thrown_type, operands[0], vtype_throwable(flow->types));
}

static bool check_return(Flow *flow, const VType *operands) {
    if ((flow->result == ITEM_Top) != (flow->instruction.opcode == OP_return))
        return flow_fail(flow, VERIFY_return_type, "the method returns %s",
                         descriptor_result(flow->method->descriptor));
    if (flow->result != ITEM_Top) return flow_expect(flow, VERIFY_return_type, operands[0], flow->result);
    if (flow->this_failed) return flow_fail(flow, VERIFY_this_initialized, "returns after this() or super() threw");
    return !flow->this_uninitialized || strcmp(flow->method->name, "<init>") != 0 ||
           flow_fail(flow, VERIFY_this_initialized, "returns before this() or super() is called");
}

/* A shuffle cuts the stack under its operands, and under the slots on top that it copies or swaps. */
static bool check_shuffle(Flow *flow, const VType *operands) {
    uint32_t pops = flow->pops;
    uint32_t pushes = flow->pushes;
    uint32_t moved = pushes > pops ? pushes - pops : pushes == pops ? 1 : pops;
    if ((flow->stack.count > pops && vtype_is_wide(operands[-1])) ||
        (moved < pops && vtype_is_wide(operands[pops - moved - 1])))
        return flow_fail(flow, VERIFY_split_value, "splits a long or double");
    for (uint32_t i = 0; i < pops && flow->mode == FLOW_CHECKING; i += 1 + vtype_is_wide(operands[i]))
        if (operands[i] == ITEM_Top) return flow_fail(flow, VERIFY_split_value, "moves an unusable slot");
    return true;
}

/* What an instruction requires beyond the letters that opcodes.def gives it. */
static OperandCheck *const checks[OPCODE_COUNT] = {
    [OP_iload... OP_aload] = check_load,
    [OP_iaload... OP_saload] = check_array_access,
    [OP_iastore... OP_sastore] = check_array_access,
    [OP_pop... OP_swap] = check_shuffle,
    [OP_iinc] = check_load,
    [OP_if_acmpeq... OP_if_acmpne] = check_identity_use,
    [OP_ret] = check_ret,
    [OP_ireturn... OP_return] = check_return,
    [OP_arraylength] = check_arraylength,
    [OP_athrow] = check_athrow,
    [OP_checkcast... OP_instanceof] = check_cast,
    [OP_monitorenter... OP_monitorexit] = check_identity_use,
    [OP_multianewarray] = check_multianewarray,
};

bool flow_check_operands(Flow *flow) {
    Opcode opcode = flow->instruction.general;
    if (opcode_uses_member(opcode)) return flow_check_member_use(flow);
    if (flow->pops > flow->stack.count) return flow_fail_underflow(flow);
    const VType *operands = flow_operands(flow);
    if (opcode == OP_astore && vtype_tag(operands[0]) == ITEM_ReturnAddress) return true;
    const VType *operand = operands;
    for (const char *letter = opcode_table[opcode].pops; *letter >= 'A' && *letter <= 'Z'; letter++) {
        if (!expect_letter(flow, VERIFY_operand_type, *operand, *letter)) return false;
        operand += type_slots(*letter);
    }
    return !checks[opcode] || checks[opcode](flow, operands);
}
