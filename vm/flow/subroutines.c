#include "vm/flow/subroutines.h"

#include "vm/flow/failure.h"
#include "vm/flow/merge.h"
#include "vm/flow/transfer.h"

static uint32_t level_of(const Subroutine *subroutine) { return subroutine ? subroutine->level : 0; }

static const Subroutine *enter(Flow *flow, const Subroutine *caller, uint32_t entry) {
    Subroutine *subroutine = ARENA_NEW(flow->arena, Subroutine, 1);
    *subroutine = (Subroutine){caller, (uint16_t)entry, (uint16_t)(level_of(caller) + 1)};
    return subroutine;
}

static const Subroutine *find_running(Flow *flow, uint32_t entry) {
    const Subroutine *subroutine = flow->subroutine;
    flow->work += level_of(subroutine);
    while (subroutine && subroutine->entry != entry) subroutine = subroutine->caller;
    return subroutine;
}

void subroutines_note_call(Inference *inference) {
    const Instruction *jsr = &inference->flow.instruction;
    Block *call = inference_block_at(inference, jsr->offset);
    Block *entry = inference_block_at(inference, (uint32_t)jsr->target);
    call->earlier_call = entry->last_call;
    entry->last_call = call;
}

void subroutines_drop_uninitialized(Flow *flow) {
    if (!flow->types->hierarchy) return;
    for (uint32_t i = 0; i < flow->locals.count; i++)
        if (vtype_tag(flow->locals.slots[i]) == ITEM_Uninitialized) flow_set_local(flow, i, ITEM_Top);
    for (uint32_t i = 0; i < flow->stack.count; i++)
        if (vtype_tag(flow->stack.slots[i]) == ITEM_Uninitialized) row_set(&flow->stack, i, ITEM_Top);
    flow->work += (flow->locals.count + flow->stack.count) / 4;
}

bool subroutines_check_call(Flow *flow) {
    uint32_t entry = (uint32_t)flow->instruction.target;
    return !find_running(flow, entry) ||
           flow_fail(flow, VERIFY_subroutine_recursion, "calls the subroutine at %u while that is running", entry);
}

bool subroutines_call(Inference *inference) {
    Flow *flow = &inference->flow;
    uint32_t entry = (uint32_t)flow->instruction.target;
    if (!find_running(flow, entry)) flow->subroutine = enter(flow, flow->subroutine, entry);
    const Block *ret = inference_block_at(inference, entry)->ret;
    if (ret) inference->pending[ret - inference->blocks] = true;
    return inference_merge(flow, entry, ALL_SLOTS);
}

void subroutines_restore_unused(Flow *flow, const Subroutine *subroutine, const Block *call) {
    const uint32_t *touched = flow->touched.slots;
    for (SlotRange range = ALL_SLOTS; row_find_difference(&flow->locals, &call->frame.locals, &range); range.start++) {
        uint32_t local = range.start;
        VType type = saved_row_get(&call->frame.locals, local);
        bool lost_half = vtype_is_wide(type) && flow->mode != FLOW_INFERRING && touched[local + 1] >= subroutine->level;
        if (touched[local] < subroutine->level && !lost_half) flow_set_local(flow, local, type);
    }
}

/* Takes the types from the ret at the cursor to the instruction after `call`. */
static bool return_to(Inference *inference, const Block *ret, const Subroutine *subroutine, const Block *call) {
    Flow *flow = &inference->flow;
    flow_restore(flow, &ret->frame);
    subroutines_drop_uninitialized(flow);
    flow_apply(flow);
    subroutines_restore_unused(flow, subroutine, call);
    flow->subroutine = subroutine->caller;
    for (uint32_t i = 0; i < flow->touched.count; i++)
        if (flow->touched.slots[i] >= subroutine->level) row_set(&flow->touched, i, subroutine->level - 1U);
    flow->work += flow->locals.count / 2;
    return inference_merge(flow, call[1].offset, ALL_SLOTS);
}

bool subroutines_return(Inference *inference) {
    Flow *flow = &inference->flow;
    VType address = flow->locals.slots[flow->instruction.index];
    const Subroutine *subroutine =
        vtype_tag(address) == ITEM_ReturnAddress ? find_running(flow, vtype_payload(address)) : NULL;
    if (!subroutine)
        return flow->mode == FLOW_LENIENT || flow_fail(flow, VERIFY_subroutine_return, "its subroutine is not running");
    Block *entry = inference_block_at(inference, subroutine->entry);
    Block *ret = inference_block_at(inference, flow->instruction.offset);
    bool is_only_ret = !entry->ret || entry->ret == ret;
    if (!is_only_ret && flow->mode == FLOW_INFERRING)
        return flow_fail(flow, VERIFY_subroutine_single_ret, "its subroutine also returns at %u", entry->ret->offset);
    entry->ret = ret;
    for (Block *call = entry->last_call; call; call = call->earlier_call, flow->work++) {
        if (call + 1 == inference->blocks + inference->block_count) {
            if (flow->mode == FLOW_LENIENT) continue;
            return flow_fail(flow, VERIFY_code_end, "returns past the end of the code");
        }
        if (call->changes == 0 || (is_only_ret && call->returned_at == call->changes + ret->changes)) continue;
        call->returned_at = call->changes + ret->changes;
        if (!return_to(inference, ret, subroutine, call)) return false;
    }
    return true;
}

static bool same_subroutines(Flow *flow, const Subroutine *a, const Subroutine *b) {
    for (; a != b && a && b && a->entry == b->entry; a = a->caller, b = b->caller) flow->work++;
    return a == b;
}

/* Two lists of running subroutines, by level. Once they are matched, each level holds the one that it becomes. */
typedef struct {
    uint32_t *known, *arriving;
    uint32_t known_count, arriving_count;
} LevelMaps;

static LevelMaps list_entries(Inference *inference, const Subroutine *known) {
    Flow *flow = &inference->flow;
    size_t levels = flow->jsr_count + 1;
    if (!inference->level_maps) inference->level_maps = ARENA_NEW(flow->arena, uint32_t, 2 * levels);
    LevelMaps maps = {inference->level_maps, inference->level_maps + levels, level_of(known),
                      level_of(flow->subroutine)};
    for (; known; known = known->caller) maps.known[known->level] = known->entry;
    for (const Subroutine *each = flow->subroutine; each; each = each->caller) maps.arriving[each->level] = each->entry;
    return maps;
}

/* Keeps the subroutines that both paths run in the same order. Returns whether `known` lost any. */
static bool keep_common(Flow *flow, const LevelMaps *maps, SavedFrame *known) {
    const Subroutine *common = NULL;
    uint32_t kept = 0;
    uint32_t matched = 0; /* the arriving levels up to here are mapped */
    for (uint32_t level = 1; level <= maps->known_count; level++) {
        uint32_t match = matched + 1;
        for (; match <= maps->arriving_count && maps->arriving[match] != maps->known[level]; match++) flow->work++;
        if (match <= maps->arriving_count) {
            while (++matched < match) maps->arriving[matched] = kept;
            maps->arriving[match] = ++kept;
            common = enter(flow, common, maps->known[level]);
        }
        maps->known[level] = kept;
    }
    while (++matched <= maps->arriving_count) maps->arriving[matched] = kept;
    known->subroutine = common;
    return kept < maps->known_count;
}

static bool merge_different_subroutines(Inference *inference, SavedFrame *known) {
    Flow *flow = &inference->flow;
    LevelMaps maps = list_entries(inference, known->subroutine);
    bool changed = keep_common(flow, &maps, known);
    for (uint32_t i = 0; i < flow->touched.count; i++) {
        uint32_t old = saved_row_get(&known->touched, i);
        uint32_t arriving = maps.arriving[flow->touched.slots[i]];
        uint32_t merged = maps.known[old] > arriving ? maps.known[old] : arriving;
        if (merged == old) continue;
        saved_row_set(flow->arena, &known->touched, i, merged);
        changed = true;
    }
    flow->work += flow->touched.count;
    return changed;
}

bool subroutines_merge(Inference *inference, SavedFrame *known, SlotRange locals) {
    Flow *flow = &inference->flow;
    if (!same_subroutines(flow, known->subroutine, flow->subroutine))
        return merge_different_subroutines(inference, known);
    bool changed = false;
    for (; row_find_difference(&flow->touched, &known->touched, &locals); locals.start++) {
        if (flow->touched.slots[locals.start] < saved_row_get(&known->touched, locals.start)) continue;
        saved_row_set(flow->arena, &known->touched, locals.start, flow->touched.slots[locals.start]);
        changed = true;
    }
    return changed;
}
