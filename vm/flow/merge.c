#include "vm/flow/merge.h"

#include "vm/flow/failure.h"
#include "vm/flow/subroutines.h"
#include "vm/flow/subtyping.h"

/* Returns whether `known` changed. A verifier leaves the slots alone up to the first that does not fit, as HotSpot
 * does, which shows in the classes that it loads. */
static bool merge_row(Flow *flow, const Row *row, SavedRow *known, SlotRange range) {
    bool changed = false;
    for (; row_find_difference(row, known, &range); range.start++) {
        VType arriving = row->slots[range.start];
        VType old = saved_row_get(known, range.start);
        flow->work++;
        if (old == ITEM_Top ||
            (flow->mode == FLOW_INFERRING && !changed && vtype_infers_as(flow->types, arriving, old)))
            continue;
        VType merged = vtype_merge(flow->types, arriving, old);
        if (flow->mode == FLOW_LENIENT) flow->types->load_failed = false;
        if (merged == old) continue;
        saved_row_set(flow->arena, known, range.start, merged);
        changed = true;
    }
    return changed;
}

static bool stack_fits(Flow *flow, const SavedRow *known) {
    if (!row_find_difference(&flow->stack, known, &ALL_SLOTS)) return true;
    flow->work += known->count;
    for (uint32_t i = known->count; i-- > 0;)
        if (!vtype_infers_as(flow->types, flow->stack.slots[i], saved_row_get(known, i))) return false;
    return true;
}

/* From the top down. Returns false if two slots have no type in common. */
static bool widen_stack(Flow *flow, SavedRow *known) {
    for (uint32_t i = known->count; i-- > 0;) {
        VType old = saved_row_get(known, i);
        VType merged = vtype_merge(flow->types, old, flow->stack.slots[i]);
        bool is_second_half =
            i > 0 && vtype_is_wide(saved_row_get(known, i - 1)) && vtype_is_wide(flow->stack.slots[i - 1]);
        if (merged == ITEM_Top && !is_second_half) return false;
        if (merged != old) saved_row_set(flow->arena, known, i, merged);
    }
    return true;
}

static bool merge_frame(Inference *inference, Block *block, SlotRange locals, bool *changed) {
    Flow *flow = &inference->flow;
    SavedFrame *known = &block->frame;
    if (known->stack.count != flow->stack.count)
        return flow_fail(flow, VERIFY_merge_depth, "reaches offset %u with a stack of %u, and another path with %u",
                         block->offset, flow->stack.count, known->stack.count);
    bool verifies = flow->mode == FLOW_INFERRING;
    *changed = verifies ? !stack_fits(flow, &known->stack) : merge_row(flow, &flow->stack, &known->stack, ALL_SLOTS);
    if (verifies && *changed && !widen_stack(flow, &known->stack))
        return flow_fail(flow, VERIFY_merge_types, "reaches offset %u with other types on the stack than another path",
                         block->offset);
    *changed |= merge_row(flow, &flow->locals, &known->locals, locals);
    if (flow->types->load_failed) return flow_fail(flow, VERIFY_merge_types, "a class is missing");
    if (known->subroutine) *changed |= subroutines_merge(inference, known, locals);
    *changed |= (flow->this_uninitialized && !known->this_uninitialized) || (flow->this_failed && !known->this_failed);
    known->this_failed |= flow->this_failed;
    known->this_uninitialized |= flow->this_uninitialized;
    return true;
}

bool inference_merge(Flow *flow, uint32_t target, SlotRange locals) {
    Inference *inference = (Inference *)flow;
    Block *block = inference_block_at(inference, target);
    bool changed = true;
    if (block->changes == 0)
        block->frame = flow_save(flow);
    else if (!merge_frame(inference, block, locals, &changed))
        return false;
    if (changed) {
        block->changes++;
        inference->pending[block - inference->blocks] = true;
    }
    return flow_spend(flow, flow_comparison_cost(flow, locals));
}
