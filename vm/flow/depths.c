#include "vm/flow/depths.h"

#include "vm/base/vector.h"
#include "vm/flow/inference.h"

typedef struct {
    const ClassFile *file;
    const Code *code;
    DepthPoint *points;
    VEC(uint16_t) pending; /* reached, and yet to be walked */
    uint32_t deepest;
    uint64_t searched; /* offsets and rows that join_handlers has looked at */
    bool has_subroutines;
} DepthWalk;

/* Type inference does better than this many steps on an exception table that is built to be slow. */
enum { LONGEST_SEARCH = 1 << 22 };

static bool join(DepthWalk *walk, int64_t target, uint32_t depth) {
    if (target < 0 || target >= (int64_t)walk->code->code.length) return false;
    DepthPoint *point = &walk->points[target];
    point->joined = true;
    if (point->reached) return point->depth == depth;
    *point = (DepthPoint){(uint16_t)depth, true, true};
    VEC_PUSH(walk->pending, (uint16_t)target);
    return true;
}

/* Follows the code from `offset` until it jumps away or runs into code that is reached already. */
static bool walk_from(DepthWalk *walk, uint32_t offset) {
    for (uint32_t depth = walk->points[offset].depth;;) {
        Instruction instruction;
        Effect effect;
        if (depth > walk->deepest) walk->deepest = depth;
        if (!decode_instruction(walk->code->code, offset, &instruction) ||
            !instruction_effect(walk->file, &instruction, &effect) || effect.pops > depth)
            return false;
        depth += effect.pushes - effect.pops;
        walk->has_subroutines = instruction.general == OP_jsr;
        if (walk->has_subroutines || depth > UINT16_MAX) return false;
        for (uint32_t i = 0, count = branch_count(&instruction); i < count; i++)
            if (!join(walk, branch_target(&instruction, i), depth)) return false;
        if (!falls_through(&instruction)) return true;
        offset += instruction.length;
        if (offset == walk->code->code.length) return false;
        if (walk->points[offset].reached) return walk->points[offset].depth == depth;
        walk->points[offset] = (DepthPoint){(uint16_t)depth, true, false};
    }
}

/* A handler is reached once any instruction in its range is, and may itself reach the range of another. */
static bool join_handlers(DepthWalk *walk) {
    for (uint32_t i = 0; i < walk->code->handler_count; i++) {
        const ExceptionHandler *row = &walk->code->handlers[i];
        if (walk->points[row->handler].joined) continue;
        uint32_t offset = row->start;
        while (offset < row->end && !walk->points[offset].reached) offset++;
        walk->searched += offset - row->start;
        if (walk->searched > LONGEST_SEARCH || (offset < row->end && !join(walk, row->handler, 1))) return false;
    }
    walk->searched += walk->code->handler_count;
    return true;
}

static bool walk_method(DepthWalk *walk) {
    walk->points[0].reached = true;
    if (!walk_from(walk, 0)) return false;
    for (;;) {
        if (walk->pending.count == 0 && !join_handlers(walk)) return false;
        if (walk->pending.count == 0) return true;
        if (!walk_from(walk, VEC_POP(walk->pending))) return false;
    }
}

/* The depth after a jsr is that at its ret, and it takes the types of the locals to tell which ret that is. */
static bool infer_depths(DepthWalk *walk, const MethodInfo *method) {
    Arena scratch = {0};
    ClassError error;
    Inference *inference = inference_new(&scratch, NULL, walk->file, method, true, &error);
    for (uint32_t offset = 0; inference && offset < walk->code->code.length; offset++) {
        const Flow *flow = &inference->flow;
        if (inference_seek(inference, offset))
            walk->points[offset] = (DepthPoint){(uint16_t)flow->stack.count, true, flow->marks[offset] & MARK_TARGET};
    }
    bool known = inference != NULL;
    if (known) walk->deepest = inference->flow.deepest;
    walk->has_subroutines = known && inference->flow.jsr_count > 0;
    arena_free(&scratch);
    return known;
}

bool flow_depths(Arena *arena, const ClassFile *file, const MethodInfo *method, Depths *depths) {
    DepthWalk walk = {
        .file = file, .code = method->code, .points = ARENA_NEW(arena, DepthPoint, method->code->code.length)};
    bool known =
        walk_method(&walk) || ((walk.has_subroutines || walk.searched > LONGEST_SEARCH) && infer_depths(&walk, method));
    VEC_FREE(walk.pending);
    *depths = (Depths){walk.points, walk.deepest, walk.has_subroutines};
    return known;
}
