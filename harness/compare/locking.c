#include "harness/compare/locking.h"

#include "vm/base/vector.h"
#include "vm/classfile/opcodes.h"

#include <glib.h>

/* Deeper counts are taken as the deepest, so that loops end. */
enum { FEWEST_HELD = -1, MOST_HELD = 6 };

typedef struct {
    uint32_t offset;
    int held;
} Point;

typedef struct {
    const Code *code;
    uint8_t *reached; /* for each offset, a bit for each count of monitors held */
    VEC(Point) pending;
} Walk;

static void reach(Walk *walk, int64_t offset, int held) {
    held = CLAMP(held, FEWEST_HELD, MOST_HELD);
    uint8_t bit = 1U << (held - FEWEST_HELD);
    if (offset < 0 || (size_t)offset >= walk->code->code.length || walk->reached[offset] & bit) return;
    walk->reached[offset] |= bit;
    VEC_PUSH(walk->pending, (Point){(uint32_t)offset, held});
}

/* Returns whether every exception is caught. */
static bool reach_handlers(Walk *walk, Point point) {
    const Code *code = walk->code;
    for (const ExceptionHandler *row = code->handlers; row < code->handlers + code->handler_count; row++) {
        if (point.offset < row->start || point.offset >= row->end) continue;
        reach(walk, row->handler, point.held);
        if (!row->catch_type) return true;
    }
    return false;
}

/* Returns whether the method may end here. */
static bool follow(Walk *walk, Point point, const Instruction *instruction) {
    Control control = opcode_table[instruction->opcode].control;
    int held = point.held + (instruction->opcode == OP_monitorenter) - (instruction->opcode == OP_monitorexit);
    bool caught = reach_handlers(walk, point);
    if (control == CONTROL_NEXT || control == CONTROL_BRANCH || control == CONTROL_JSR) {
        reach(walk, point.offset + instruction->length, held);
    }
    if (control >= CONTROL_BRANCH && control <= CONTROL_JSR) reach(walk, instruction->target, held);
    for (uint32_t i = 0; control == CONTROL_SWITCH && i < instruction->case_count; i++) {
        reach(walk, switch_target(instruction, i), held);
    }
    return control == CONTROL_RETURN || (control == CONTROL_THROW && !caught);
}

static bool may_end_off_balance(const MethodInfo *method, bool counts_releases) {
    if (!method->code) return false;
    g_autofree uint8_t *reached = xcalloc(method->code->code.length, 1);
    Walk walk = {.code = method->code, .reached = reached};
    reach(&walk, 0, 0);
    bool unbalanced = false;
    while (walk.pending.count && !unbalanced) {
        Point point = VEC_POP(walk.pending);
        Instruction instruction;
        if (!decode_instruction(walk.code->code, point.offset, &instruction) || !follow(&walk, point, &instruction))
            continue;
        unbalanced = point.held > 0 || (point.held < 0 && counts_releases);
    }
    VEC_FREE(walk.pending);
    return unbalanced;
}

bool may_end_unbalanced(const MethodInfo *method) {
    return may_end_off_balance(method, method->access & ACC_SYNCHRONIZED);
}

bool may_lock_unevenly(const MethodInfo *method) { return may_end_off_balance(method, true); }
