#include "vm/flow/kinds.h"

#include "vm/flow/subroutines.h"

#include <string.h>

/* Only the types at the starts of blocks are kept. A question runs the engine on from the nearest. */
struct SlotKinds {
    Inference *inference;
};

const SlotKinds *flow_slot_kinds(Arena *arena, const ClassFile *file, const MethodInfo *method) {
    ClassError error;
    SlotKinds *analysis = ARENA_NEW(arena, SlotKinds, 1);
    analysis->inference = inference_new(arena, NULL, file, method, true, &error);
    if (!analysis->inference) fatal("cannot run code that does not verify: %s", error.message);
    analysis->inference->flow.error = NULL;
    return analysis;
}

static void write_row(const Row *row, uint32_t count, uint8_t *kinds) {
    static const uint8_t kind_of_item[] = {
        [ITEM_Top] = SLOT_UNUSABLE,
        [ITEM_Integer] = SLOT_INT,
        [ITEM_Float] = SLOT_FLOAT,
        [ITEM_Double] = SLOT_DOUBLE,
        [ITEM_Long] = SLOT_LONG,
        [ITEM_Null] = SLOT_REFERENCE,
        [ITEM_ReturnAddress] = SLOT_RETURN_ADDRESS,
    };
    for (uint32_t i = 0; i < count && i < row->count; i++)
        kinds[i] = i > 0 && vtype_is_wide(row->slots[i - 1]) ? SLOT_SECOND : kind_of_item[vtype_tag(row->slots[i])];
}

static uint32_t write_kinds(const Flow *flow, uint8_t *kinds) {
    uint32_t max_locals = flow->code->max_locals;
    memset(kinds, SLOT_UNUSABLE, max_locals);
    write_row(&flow->locals, max_locals, kinds);
    write_row(&flow->stack, flow->stack.count, kinds + max_locals);
    return flow->stack.count;
}

static Flow *seek(const SlotKinds *analysis, uint32_t offset) {
    Flow *flow = &analysis->inference->flow;
    if (!inference_seek(analysis->inference, offset))
        fatal("%s.%s has no reachable instruction at %u", flow->file->name, flow->method->name, offset);
    return flow;
}

uint32_t slot_kinds_at(const SlotKinds *analysis, uint32_t offset, uint8_t *kinds) {
    return write_kinds(seek(analysis, offset), kinds);
}

/* Finds the slot that holds the return address of `subroutine`. One that has lost it can never return. */
static bool find_return_address(const Flow *flow, const Subroutine *subroutine, uint32_t *slot) {
    VType address = vtype_make(ITEM_ReturnAddress, subroutine->entry);
    for (uint32_t i = 0; i < flow->locals.count + flow->stack.count; i++) {
        bool is_local = i < flow->locals.count;
        if ((is_local ? flow->locals.slots[i] : flow->stack.slots[i - flow->locals.count]) != address) continue;
        *slot = is_local ? i : flow->code->max_locals + i - flow->locals.count;
        return true;
    }
    return false;
}

uint32_t slot_kinds_in_frame(const SlotKinds *analysis, uint32_t offset, ReturnAddressReader *read, const void *frame,
                             uint8_t *kinds) {
    Flow *flow = seek(analysis, offset);
    /* From the inside out, since a caller's own return address may be among the locals that come back. */
    for (const Subroutine *subroutine = flow->subroutine; subroutine; subroutine = subroutine->caller) {
        uint32_t slot = 0;
        if (!find_return_address(flow, subroutine, &slot)) continue;
        subroutines_restore_unused(flow, subroutine, inference_block_at(analysis->inference, read(frame, slot) - 1));
        analysis->inference->cursor = NULL; /* the types now hold for this frame alone */
    }
    return write_kinds(flow, kinds);
}
