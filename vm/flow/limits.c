#include "vm/flow/limits.h"

#include "vm/classfile/descriptor.h"
#include "vm/flow/inference.h"
#include "vm/flow/stack_map.h"

/* Version 50 fails over to type inference, which ignores the stack map and the stack of dead code. */
enum { FIRST_VERSION_HELD_TO_STACK_MAPS = 51, UNKNOWN_DEPTH = -1 };

static void use(FrameLimit *limit, SlotUser user, uint32_t offset, uint32_t slots) {
    if (slots <= limit->needed) return;
    if (limit->needed <= limit->declared && slots > limit->declared)
        limit->excess = (__typeof__(limit->excess)){user, offset, slots};
    limit->needed = slots;
}

/* A map that cannot be read has no frames. */
static StackMap read_frames(Flow *inferred) {
    StackMap map = {0};
    if (inferred->file->major_version < FIRST_VERSION_HELD_TO_STACK_MAPS || !inferred->code->stack_map.length)
        return map;
    Code code = *inferred->code;
    code.max_stack = code.max_locals = UINT16_MAX;
    MethodInfo method = *inferred->method;
    method.code = &code;
    Flow flow;
    ClassError ignored;
    if (!flow_start(&flow, inferred->arena, inferred->types, inferred->file, &method, FLOW_CHECKING, &ignored))
        return map;
    flow_enter(&flow);
    stack_map_read(&flow, &map);
    return map;
}

/* Dead code has a depth where a frame gives it one. */
static void use_instructions(Inference *inference, const StackMap *map, FrameLimits *limits) {
    const Flow *flow = &inference->flow;
    int64_t depth = UNKNOWN_DEPTH;
    Instruction instruction;
    for (uint32_t offset = 0; decode_instruction(flow->code->code, offset, &instruction);
         offset += instruction.length) {
        use(&limits->locals, USED_BY_INSTRUCTION, offset, instruction_locals(&instruction));
        const DeclaredFrame *declared = flow->marks[offset] & MARK_REACHED ? NULL : stack_map_find(map, offset);
        if (declared) depth = declared->frame.stack.count;
        if ((flow->marks[offset] & (MARK_TARGET | MARK_SUBROUTINE) || offset == 0) &&
            flow->marks[offset] & MARK_REACHED)
            depth = inference_block_at(inference, offset)->frame.stack.count;
        Effect effect;
        bool is_known = instruction_effect(flow->file, &instruction, &effect) && effect.pops <= depth;
        depth = is_known ? depth - effect.pops + effect.pushes : UNKNOWN_DEPTH;
        if (is_known && effect.pushes > effect.pops) use(&limits->stack, USED_BY_INSTRUCTION, offset, (uint32_t)depth);
        if (!falls_through(&instruction)) depth = UNKNOWN_DEPTH;
    }
}

typedef struct {
    const ClassFile *file;
    FrameLimit *locals;
} VariableUse;

static bool use_variable(LocalVariable variable, const void *user) {
    const VariableUse *context = user;
    int slots = variable.is_generic ? 1 : type_slots(*pool_utf8(context->file, variable.type));
    use(context->locals, USED_BY_VARIABLE, variable.start, (uint32_t)variable.index + (uint32_t)slots);
    return false;
}

static void use_tables(const ClassFile *file, const Code *code, const StackMap *map, FrameLimits *limits) {
    for (const DeclaredFrame *frame = map->frames; frame && frame < map->frames + map->count; frame++) {
        use(&limits->stack, USED_BY_FRAME, frame->offset, frame->frame.stack.count);
        use(&limits->locals, USED_BY_FRAME, frame->offset, frame->local_count);
    }
    LocalVariable none;
    code_find_variable(file, code, use_variable, &(VariableUse){file, &limits->locals}, &none);
}

bool flow_limits(const ClassFile *file, const MethodInfo *method, FrameLimits *limits, ClassError *error) {
    const Code *code = method->code;
    Arena arena = {0};
    Inference *inference = inference_new(&arena, NULL, file, method, false, error);
    if (inference) {
        *limits = (FrameLimits){.stack.declared = code->max_stack, .locals.declared = code->max_locals};
        StackMap map = read_frames(&inference->flow);
        use(&limits->locals, USED_BY_ARGUMENTS, 0, method->argument_slots);
        use_instructions(inference, &map, limits);
        if (code->handler_count) use(&limits->stack, USED_BY_HANDLER, code->handlers[0].handler, 1);
        use_tables(file, code, &map, limits);
    }
    arena_free(&arena);
    return inference != NULL;
}
