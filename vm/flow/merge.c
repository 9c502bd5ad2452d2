#include "vm/flow/merge.h"

#include "vm/flow/failure.h"
#include "vm/flow/subroutines.h"
#include "vm/flow/subtyping.h"

/* HotSpot's verifier merges a row only once it finds a slot that does not fit, which shows in the classes it loads. */
static bool fits_unmerged(Flow *flow, VType arriving, VType known, bool row_changed) {
    return known == ITEM_Top ||
           (flow->mode == FLOW_INFERRING && !row_changed && vtype_infers_as(flow->types, arriving, known));
}

/* Returns whether `known` changed. Sets `mismatch` if slots of the stack do not merge. */
static bool merge_row(Flow *flow, const Row *row, SavedRow *known, SlotRange range, bool *mismatch) {
    bool changed = false;
    for (; row_find_difference(row, known, &range); range.start++) {
        VType arriving = row->slots[range.start];
        VType old = saved_row_get(known, range.start);
        flow->work++;
        if (fits_unmerged(flow, arriving, old, changed)) continue;
        VType merged = vtype_merge(flow->types, arriving, old);
        if (flow->mode == FLOW_LENIENT) flow->types->load_failed = false;
        if (merged == old) continue;
        *mismatch |= merged == ITEM_Top && row == &flow->stack;
        saved_row_set(flow->arena, known, range.start, merged);
        changed = true;
    }
    return changed;
}

static bool merge_frame(Inference *inference, Block *block, SlotRange locals, bool *changed) {
    Flow *flow = &inference->flow;
    SavedFrame *known = &block->frame;
    if (known->stack.count != flow->stack.count)
        return flow_fail(flow, VERIFY_merge_depth, "reaches offset %u with a stack of %u, and another path with %u",
                         block->offset, flow->stack.count, known->stack.count);
    bool mismatch = false;
    *changed = merge_row(flow, &flow->stack, &known->stack, ALL_SLOTS, &mismatch);
    if (mismatch && flow->mode == FLOW_INFERRING)
        return flow_fail(flow, VERIFY_merge_types, "reaches offset %u with other types on the stack than another path",
                         block->offset);
    *changed |= merge_row(flow, &flow->locals, &known->locals, locals, &mismatch);
    if (flow->types->load_failed) return flow_fail(flow, VERIFY_merge_types, "a class is missing");
    if (known->subroutine) *changed |= subroutines_merge(inference, known, locals);
    *changed |= flow->this_uninitialized && !known->this_uninitialized;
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
