#include "vm/flow/constraints.h"

#include "vm/classfile/descriptor.h"
#include "vm/flow/failure.h"
#include "vm/flow/operands.h"

#include <string.h>

#define REFUSE(flow, rule, ...) flow_fail_at(flow, (flow)->instruction.offset, VERIFY_##rule, __VA_ARGS__)

enum { FIRST_VERSION_WITH_FREE_PADDING = 51 };

static const uint8_t *instruction_bytes(const Flow *flow) { return flow->code->code.data + flow->instruction.offset; }

static uint32_t dimensions_at(const Flow *flow, uint16_t class_index) {
    const char *name = pool_text(flow->file, class_index);
    return *name == '[' ? (uint32_t)strspn(name, "[") : 0;
}

static bool check_switch(Flow *flow) {
    const Instruction *instruction = &flow->instruction;
    if (flow->file->major_version < FIRST_VERSION_WITH_FREE_PADDING)
        for (uint32_t i = 1; (instruction->offset + i) % 4 != 0; i++)
            if (instruction_bytes(flow)[i]) return REFUSE(flow, switch_padding, "the padding is not zero");
    for (uint32_t i = 1; instruction->opcode == OP_lookupswitch && i < instruction->case_count; i++)
        if (switch_key(instruction, i - 1) >= switch_key(instruction, i))
            return REFUSE(flow, switch_order, "key %d is out of order", switch_key(instruction, i));
    return true;
}

static bool check_subroutine(Flow *flow) {
    return flow->mode != FLOW_CHECKING || REFUSE(flow, instruction_version, "type checking allows no subroutines");
}

static bool check_instance_field(Flow *flow) {
    return flow->mode != FLOW_CHECKING || dimensions_at(flow, flow_member(flow)->owner) == 0 ||
           REFUSE(flow, not_an_array_class, "an array has no fields");
}

static bool check_call(Flow *flow) {
    const char *name = flow_member(flow)->name;
    return name[0] != '<' || (flow->instruction.opcode == OP_invokespecial && strcmp(name, "<init>") == 0) ||
           REFUSE(flow, initializer_call, "cannot call %s", name);
}

static bool check_interface_call(Flow *flow) {
    if ((uint32_t)flow->instruction.value != flow->pops)
        return REFUSE(flow, invoke_operands, "the count is %d, not %u", flow->instruction.value, flow->pops);
    return instruction_bytes(flow)[4] ? REFUSE(flow, invoke_operands, "the last byte is not zero") : check_call(flow);
}

static bool check_dynamic_call(Flow *flow) {
    return read_u2(instruction_bytes(flow) + 3) ? REFUSE(flow, invoke_operands, "the last two bytes are not zero")
                                                : check_call(flow);
}

static bool check_new(Flow *flow) {
    return dimensions_at(flow, flow->instruction.index) == 0 || REFUSE(flow, not_an_array_class, "makes no arrays");
}

static bool check_newarray(Flow *flow) {
    return array_type_letter(flow->instruction.value) ||
           REFUSE(flow, array_type_code, "%d is no array type", flow->instruction.value);
}

static bool check_anewarray(Flow *flow) {
    return dimensions_at(flow, flow->instruction.index) < MAX_ARRAY_DIMENSIONS ||
           REFUSE(flow, array_dimensions, "the array has more than %d dimensions", MAX_ARRAY_DIMENSIONS);
}

static bool check_multianewarray(Flow *flow) {
    uint32_t dimensions = dimensions_at(flow, flow->instruction.index);
    return (flow->pops > 0 && flow->pops <= dimensions) ||
           REFUSE(flow, array_dimensions, "makes %u dimensions of a class that has %u", flow->pops, dimensions);
}

/* Type checking has its own, wider form of this rule, which needs types. */
static bool check_special_call(Flow *flow) {
    if (!check_call(flow)) return false;
    if (flow->mode == FLOW_CHECKING || flow_calls_initializer(flow)) return true;
    const char *owner = pool_text(flow->file, flow_member(flow)->owner);
    return strcmp(owner, flow->file->name) == 0 || flow_extends(flow, owner) ||
           REFUSE(flow, special_call, "%s is neither this class nor a superclass", owner);
}

static bool (*const checks[OPCODE_COUNT])(Flow *) = {
    [OP_jsr] = check_subroutine,
    [OP_ret] = check_subroutine,
    [OP_tableswitch] = check_switch,
    [OP_lookupswitch] = check_switch,
    [OP_getfield] = check_instance_field,
    [OP_putfield] = check_instance_field,
    [OP_invokevirtual] = check_call,
    [OP_invokespecial] = check_special_call,
    [OP_invokestatic] = check_call,
    [OP_invokeinterface] = check_interface_call,
    [OP_invokedynamic] = check_dynamic_call,
    [OP_new] = check_new,
    [OP_newarray] = check_newarray,
    [OP_anewarray] = check_anewarray,
    [OP_multianewarray] = check_multianewarray,
};

bool flow_check_constraints(Flow *flow) {
    uint32_t locals = instruction_locals(&flow->instruction);
    if (locals > flow->code->max_locals)
        return REFUSE(flow, max_locals, "uses local %u, but max_locals is %u", locals - 1, flow->code->max_locals);
    return !checks[flow->instruction.general] || checks[flow->instruction.general](flow);
}

bool flow_check_targets(Flow *flow) {
    for (uint32_t i = 0, count = branch_count(&flow->instruction); i < count; i++) {
        int64_t target = branch_target(&flow->instruction, i);
        if (!flow_starts_instruction(flow, target))
            return REFUSE(flow, branch_target, "no instruction starts at its target %lld", (long long)target);
    }
    return true;
}

/* HotSpot loads Throwable even to compare it with itself, so that no handler search has to. Its type inference takes an
 * array's name for a class's, and so loads the element. */
static bool is_throwable(Flow *flow, uint16_t catch_type) {
    TypeTable *types = flow->types;
    bool loads_array = flow->mode == FLOW_INFERRING && dimensions_at(flow, catch_type) > 0;
    if (loads_array) vtype_load(types, vtype_throwable(flow->types));
    VType type = flow_class_at(flow, catch_type);
    if (loads_array && vtype_payload(type) >= FIRST_CLASS_NUMBER)
        vtype_load(types, type - vtype_dimensions(type) * VTYPE_DIMENSION);
    if (flow->mode == FLOW_CHECKING && type == vtype_throwable(flow->types)) vtype_load(types, type);
    return flow_is_assignable(flow, type, vtype_throwable(flow->types));
}

static bool check_handler(Flow *flow, const ExceptionHandler *row) {
    /* HotSpot's type inference takes a handler at offset 0 for a malformed one. */
    if (!flow_is_range(flow, row->start, row->end) || !flow_starts_instruction(flow, row->handler) ||
        (row->handler == 0 && flow->mode == FLOW_INFERRING))
        return flow_fail_at(flow, row->handler, VERIFY_handler_offsets, "bad offsets in the handler for %u to %u",
                            row->start, row->end);
    if (flow->mode == FLOW_LENIENT || !row->catch_type) return true;
    return is_throwable(flow, row->catch_type) ||
           flow_fail_at(flow, row->handler, VERIFY_catch_type, "%s is no Throwable",
                        pool_text(flow->file, row->catch_type));
}

bool flow_check_handlers(Flow *flow) {
    const Code *code = flow->code;
    if (flow->mode == FLOW_INFERRING && code->handler_count > 0 && code->max_stack == 0)
        return flow_fail_at(flow, code->handlers[0].handler, VERIFY_max_stack,
                            "max_stack has no room for the exception");
    for (uint32_t i = 0; i < code->handler_count; i++)
        if (!check_handler(flow, flow_handler(flow, i))) return false;
    return true;
}
