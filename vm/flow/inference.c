#include "vm/flow/inference.h"

#include "vm/flow/constraints.h"
#include "vm/flow/failure.h"
#include "vm/flow/merge.h"
#include "vm/flow/operands.h"
#include "vm/flow/shortcuts.h"
#include "vm/flow/subroutines.h"
#include "vm/flow/transfer.h"

#include <string.h>

static bool starts_block(const Flow *flow, uint32_t offset) {
    return flow->marks[offset] & ((const Inference *)flow)->block_marks;
}

/* HotSpot's verifier merges at every instruction, and so loads a few classes more than merging where paths meet does.
 * Ours does too, unless the frames of a method would take much memory. */
static uint8_t choose_block_marks(const Flow *flow) {
    enum { MOST_SAVED_SLOTS = 1 << 20 };
    size_t saved_slots = flow->code->code.length * (flow->locals.count + flow->stack_capacity / 16);
    return MARK_TARGET | MARK_SUBROUTINE |
           (flow->mode == FLOW_INFERRING && saved_slots <= MOST_SAVED_SLOTS ? MARK_INSTRUCTION : 0);
}

static void make_blocks(Inference *inference) {
    Flow *flow = &inference->flow;
    uint32_t length = (uint32_t)flow->code->code.length;
    inference->block_marks = choose_block_marks(flow);
    uint32_t count = 1;
    for (uint32_t offset = 1; offset < length; offset++) count += starts_block(flow, offset);
    inference->blocks = ARENA_NEW(flow->arena, Block, count);
    inference->pending = arena_alloc(flow->arena, count);
    inference->block_count = count;
    for (uint32_t offset = 1, index = 1; index < count; offset++)
        if (starts_block(flow, offset)) inference->blocks[index++].offset = offset;
}

Block *inference_block_at(const Inference *inference, uint32_t offset) {
    Block *block = inference->blocks;
    for (uint32_t count = inference->block_count; count > 1; count -= count / 2)
        if (block[count / 2].offset <= offset) block += count / 2;
    return block;
}

/* Naming a class can load it: see vtypes_confirm_superclasses. */
static void mention_class(Flow *flow) {
    Opcode opcode = flow->instruction.general;
    if (flow->constant && opcode >= OP_getfield && opcode != OP_invokedynamic) flow_named_class(flow);
}

/* What holds for every instruction, reached or not. */
static bool check_code(Inference *inference) {
    Flow *flow = &inference->flow;
    if (flow->mode == FLOW_LENIENT && flow->jsr_count == 0) return true;
    for (uint32_t offset = 0; offset < flow->code->code.length; offset = flow_next_offset(flow)) {
        if (!flow_fetch(flow, offset) || !flow_check_targets(flow)) return false;
        if (flow->mode == FLOW_INFERRING) mention_class(flow);
        if (flow->mode == FLOW_INFERRING && !flow_check_constraints(flow)) return false;
        if (flow->instruction.general == OP_jsr) subroutines_note_call(inference);
    }
    return true;
}

/* The result's type is mentioned before anything else can fail. */
static bool check_types(Flow *flow) {
    if (!flow_check_operands(flow)) return false;
    if (flow->pushes && flow_has_result(flow)) constant_result(flow->types, flow->constant);
    return flow->instruction.general != OP_jsr || subroutines_check_call(flow);
}

/* A constructor can throw half way, so its call shows the handlers the initialised object too, and the two types merge
 * to an unusable one. */
static bool apply_initializer(Flow *flow) {
    bool had_failed = flow->this_failed;
    flow->this_failed |= flow_operands(flow)[0] == ITEM_UninitializedThis;
    flow_apply(flow);
    flow->changed = ALL_SLOTS;
    bool passed = flow_visit_handlers(flow, inference_merge);
    flow->this_failed = had_failed;
    return passed;
}

/* A handler sees the locals as they are before an instruction. */
static bool step(Flow *flow, uint32_t offset) {
    flow->marks[offset] |= MARK_REACHED;
    if (!flow_fetch(flow, offset)) return false;
    if ((flow->mode == FLOW_INFERRING && !check_types(flow)) || !flow_check_depth(flow)) return false;
    if (flow->marks[offset] & MARK_SUBROUTINE) subroutines_drop_uninitialized(flow);
    if (!flow_visit_handlers(flow, inference_merge)) return false;
    if (flow_calls_initializer(flow)) return apply_initializer(flow);
    flow_apply(flow);
    return true;
}

static bool follow_branches(Inference *inference) {
    Flow *flow = &inference->flow;
    if (opcode_table[flow->instruction.general].control == CONTROL_NEXT) return true;
    if (!flow_check_targets(flow)) return false;
    if (flow->instruction.general == OP_jsr) return subroutines_call(inference);
    if (flow->instruction.general == OP_ret) return subroutines_return(inference);
    for (uint32_t left = branch_count(&flow->instruction); left > 0; left--)
        if (!inference_merge(flow, (uint32_t)branch_target(&flow->instruction, left - 1), ALL_SLOTS)) return false;
    return true;
}

static bool walk(Inference *inference, const Block *block) {
    enum { STEP_COST = 16 };
    Flow *flow = &inference->flow;
    flow_restore(flow, &block->frame);
    for (uint32_t offset = block->offset;; flow->work += STEP_COST) {
        if (!step(flow, offset)) return false;
        if (!falls_through(&flow->instruction)) return follow_branches(inference);
        offset = flow_next_offset(flow);
        if (offset == flow->code->code.length)
            return flow->mode == FLOW_LENIENT ? follow_branches(inference)
                                              : flow_fail(flow, VERIFY_code_end, "falls off the end of the code");
        if (starts_block(flow, offset)) return inference_merge(flow, offset, ALL_SLOTS) && follow_branches(inference);
        if (!follow_branches(inference)) return false;
        uint32_t skipped_from = offset;
        offset = flow_take_shortcuts(flow, offset);
        flow->work += offset - skipped_from;
        if (starts_block(flow, offset)) return inference_merge(flow, offset, ALL_SLOTS);
    }
}

/* Sweeps from the first block to the last, again and again. The order can change a verdict, since what is known of the
 * running subroutines shrinks as paths merge, and this is HotSpot's. */
static bool find_fixed_point(Inference *inference) {
    uint8_t *pending = inference->pending;
    for (size_t from = 0;;) {
        uint8_t *next = memchr(pending + from, true, inference->block_count - from);
        if (!next) next = memchr(pending, true, from);
        if (!next) return true;
        *next = false;
        from = (size_t)(next - pending) + 1;
        if (!walk(inference, &inference->blocks[from - 1])) return false;
    }
}

bool inference_run(Inference *inference, Arena *arena, TypeTable *types, const ClassFile *file,
                   const MethodInfo *method, FlowMode mode, ClassError *error) {
    *inference = (Inference){0};
    Flow *flow = &inference->flow;
    if (!flow_start(flow, arena, types, file, method, mode, error)) return false;
    make_blocks(inference);
    if (!check_code(inference) || !flow_check_handlers(flow)) return false;
    flow_enter(flow);
    inference->entry = flow_save(flow);
    return inference_merge(flow, 0, ALL_SLOTS) && find_fixed_point(inference);
}

Inference *inference_new(Arena *arena, Hierarchy *hierarchy, const ClassFile *file, const MethodInfo *method,
                         bool is_verified, ClassError *error) {
    TypeTable *types = ARENA_NEW(arena, TypeTable, 1);
    vtypes_init(types, arena, hierarchy, method->code->code.length / 4);
    if (is_verified) types->work_allowed = UINT64_MAX;
    Inference *inference = ARENA_NEW(arena, Inference, 1);
    return inference_run(inference, arena, types, file, method, FLOW_LENIENT, error) ? inference : NULL;
}

bool inference_seek(Inference *inference, uint32_t offset) {
    Flow *flow = &inference->flow;
    if (offset >= flow->code->code.length || !(flow->marks[offset] & MARK_REACHED)) return false;
    const Block *block = inference_block_at(inference, offset);
    if (block != inference->cursor || offset < flow->instruction.offset) {
        inference->cursor = block;
        flow_restore(flow, &block->frame);
        flow_fetch(flow, block->offset);
    }
    while (flow->instruction.offset < offset) {
        flow_apply(flow);
        flow_fetch(flow, flow_next_offset(flow));
    }
    return true;
}
