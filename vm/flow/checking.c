#include "vm/flow/checking.h"

#include "vm/flow/constraints.h"
#include "vm/flow/failure.h"
#include "vm/flow/operands.h"
#include "vm/flow/shortcuts.h"
#include "vm/flow/transfer.h"

static bool match_row(Flow *flow, const Row *row, const SavedRow *declared, SlotRange range, uint32_t target) {
    for (; row_find_difference(row, declared, &range); range.start++, flow->work++) {
        VType found = row->slots[range.start];
        VType wanted = saved_row_get(declared, range.start);
        if (wanted != ITEM_Top && !vtype_checks_as(flow->types, found, wanted))
            return flow_fail(flow, VERIFY_frame_mismatch, "the frame at %u needs %s in %s %u, but finds %s", target,
                             vtype_describe(flow->types, wanted), row == &flow->stack ? "stack slot" : "local",
                             range.start, vtype_describe(flow->types, found));
    }
    return true;
}

/* frameIsAssignable (JVMS 4.10.1.4). */
static bool match_frame(Flow *flow, const DeclaredFrame *declared, SlotRange locals) {
    const SavedFrame *frame = &declared->frame;
    if (flow->stack.count != frame->stack.count)
        return flow_fail(flow, VERIFY_frame_mismatch, "the frame at %u has a stack of %u, not %u", declared->offset,
                         frame->stack.count, flow->stack.count);
    if (!flow_spend(flow, flow_comparison_cost(flow, locals))) return false;
    if (locals.end > declared->local_count) locals.end = declared->local_count;
    return match_row(flow, &flow->locals, &frame->locals, locals, declared->offset) &&
           match_row(flow, &flow->stack, &frame->stack, ALL_SLOTS, declared->offset) &&
           (!flow->this_uninitialized || frame->this_uninitialized ||
            flow_fail(flow, VERIFY_frame_mismatch, "the frame at %u takes `this` for initialised", declared->offset));
}

/* A HandlerVisitor, which serves branches too. */
static bool match_target(Flow *flow, uint32_t target, SlotRange locals) {
    const DeclaredFrame *declared = stack_map_find(&((Checking *)flow)->map, target);
    return declared ? match_frame(flow, declared, locals)
                    : flow_fail(flow, VERIFY_frame_missing, "leads to offset %u, which has no frame", target);
}

static bool match_branches(Flow *flow) {
    for (uint32_t i = 0, count = branch_count(&flow->instruction); i < count; i++) {
        int64_t target = branch_target(&flow->instruction, i);
        if (!flow_starts_instruction(flow, target)) return flow_check_targets(flow);
        if (!match_target(flow, (uint32_t)target, ALL_SLOTS)) return false;
    }
    return true;
}

/* A constructor can throw half way, so its handlers must take the object both uninitialised and initialised. They
 * must also take `this` for uninitialised, whichever it is in their locals. */
static bool apply_initializer(Flow *flow) {
    bool this_was_uninitialized = flow->this_uninitialized;
    if (!flow_visit_handlers(flow, match_target)) return false;
    flow_apply(flow);
    bool this_is_uninitialized = flow->this_uninitialized;
    flow->this_uninitialized = this_was_uninitialized;
    if (!flow_visit_handlers(flow, match_target)) return false;
    flow->this_uninitialized = this_is_uninitialized;
    return flow_spend(flow, 0);
}

/* A handler sees the locals as they are before the instruction. Where that leaves a choice, it is matched last. */
static bool check_instruction(Flow *flow, uint32_t offset) {
    if (!flow_fetch(flow, offset)) return false;
    bool stores = opcode_is_store(flow->instruction.general);
    if (stores && !flow_visit_handlers(flow, match_target)) return false;
    if (!flow_check_constraints(flow) || !flow_check_operands(flow) || !flow_check_depth(flow)) return false;
    if (flow_calls_initializer(flow)) return apply_initializer(flow);
    flow_apply(flow);
    return stores || (match_branches(flow) && flow_visit_handlers(flow, match_target));
}

static bool check_code(Flow *flow, const StackMap *map) {
    uint32_t next_frame = 0;
    bool entered = true; /* by falling through */
    for (uint32_t offset = 0; offset < flow->code->code.length; offset = flow_next_offset(flow)) {
        if (entered) offset = flow_take_shortcuts(flow, offset);
        flow->instruction.offset = offset;
        if (next_frame < map->count && map->frames[next_frame].offset == offset) {
            const DeclaredFrame *declared = &map->frames[next_frame++];
            if (entered && !match_frame(flow, declared, ALL_SLOTS)) return false;
            flow_restore(flow, &declared->frame);
        } else if (!entered) {
            return flow_fail_at(flow, offset, VERIFY_frame_missing, "follows a jump, but has no frame");
        }
        if (!check_instruction(flow, offset)) return false;
        entered = falls_through(&flow->instruction);
    }
    return !entered || flow_fail(flow, VERIFY_code_end, "falls off the end of the code");
}

static bool splits_instruction(LocalVariable variable, const void *flow) {
    return !variable.is_generic && !flow_is_range(flow, variable.start, (uint32_t)variable.start + variable.length);
}

static bool check_variables(Flow *flow) {
    LocalVariable variable;
    return !code_find_variable(flow->file, flow->code, splits_instruction, flow, &variable) ||
           flow_fail_at(flow, variable.start, VERIFY_variable_offsets,
                        "the range of the variable %s splits an instruction", pool_utf8(flow->file, variable.name));
}

bool checking_run(Checking *checking, Arena *arena, TypeTable *types, const ClassFile *file, const MethodInfo *method,
                  ClassError *error) {
    Flow *flow = &checking->flow;
    if (!flow_start(flow, arena, types, file, method, FLOW_CHECKING, error) || !flow_check_handlers(flow) ||
        !check_variables(flow))
        return false;
    flow_enter(flow);
    return stack_map_read(flow, &checking->map) && check_code(flow, &checking->map);
}
