#include "vm/flow/frames.h"

#include "vm/flow/inference.h"

static const FrameItem *export_slots(Flow *flow, const VType *slots, uint32_t count) {
    FrameItem *items = ARENA_NEW(flow->arena, FrameItem, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i].tag = vtype_tag(slots[i]);
        if (items[i].tag == ITEM_Object)
            items[i].name = vtype_class_name(flow->types, slots[i]);
        else
            items[i].offset = (uint16_t)vtype_payload(slots[i]);
    }
    return items;
}

static TypeFrame export_frame(Flow *flow, uint32_t offset) {
    uint32_t locals = flow_locals_in_use(flow);
    return (TypeFrame){offset, locals, flow->stack.count, export_slots(flow, flow->locals.slots, locals),
                       export_slots(flow, flow->stack.slots, flow->stack.count)};
}

static void list_frames(Inference *inference, MethodFrames *result) {
    Flow *flow = &inference->flow;
    TypeFrame *frames = ARENA_NEW(flow->arena, TypeFrame, inference->block_count);
    for (const Block *block = inference->blocks; block < inference->blocks + inference->block_count; block++) {
        if (block->changes == 0 || !(flow->marks[block->offset] & MARK_TARGET)) continue;
        flow_restore(flow, &block->frame);
        frames[result->frame_count++] = export_frame(flow, block->offset);
    }
    result->frames = frames;
}

/* A dead run ends where a block starts, or with the code, so there are no more runs than blocks. */
static void list_dead_code(const Inference *inference, MethodFrames *result) {
    const Flow *flow = &inference->flow;
    uint32_t length = (uint32_t)flow->code->code.length;
    CodeRange *dead = ARENA_NEW(flow->arena, CodeRange, inference->block_count);
    for (uint32_t offset = 0; offset < length; offset++) {
        if ((flow->marks[offset] & (MARK_INSTRUCTION | MARK_REACHED)) != MARK_INSTRUCTION) continue;
        uint32_t start = offset;
        while (offset < length && !(flow->marks[offset] & MARK_REACHED)) offset++;
        dead[result->dead_count++] = (CodeRange){start, offset};
    }
    result->dead = dead;
}

bool flow_frames(Arena *arena, Hierarchy *hierarchy, const MethodInfo *method, MethodFrames *frames,
                 ClassError *error) {
    Inference *inference =
        inference_new(arena, hierarchy, hierarchy->file_of(hierarchy, hierarchy->current), method, false, error);
    if (!inference) return false;
    Flow *flow = &inference->flow;
    flow_restore(flow, &inference->entry);
    *frames = (MethodFrames){
        .max_stack = flow->deepest,
        .max_locals = flow->needed_locals,
        .entry = export_frame(flow, 0),
        .has_subroutines = flow->jsr_count > 0,
        .inference = inference,
    };
    list_frames(inference, frames);
    list_dead_code(inference, frames);
    return true;
}

bool frames_operands_at(const MethodFrames *frames, uint32_t offset, uint32_t local, TypeFrame *frame) {
    if (!inference_seek(frames->inference, offset)) return false;
    Flow *flow = &frames->inference->flow;
    uint32_t locals = local < flow->locals.count;
    *frame =
        (TypeFrame){offset, locals, flow->stack.count, export_slots(flow, flow->locals.slots + local * locals, locals),
                    export_slots(flow, flow->stack.slots, flow->stack.count)};
    return true;
}
