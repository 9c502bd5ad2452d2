#include "vm/interp/limits.h"

#include "vm/flow/effect.h"

static void check(const Frame *frame, const Insn *pc, const char *what, int64_t used, int64_t allowed) {
    if (used <= allowed) return;
    const Method *method = frame->routine->method;
    fatal("%s exceeded: %s.%s%s uses %ld at offset %u, where the limit is %ld", what, method->owner->name,
          method->info->name, method->info->descriptor, used, position_of(frame, pc)->offset, allowed);
}

void record_limits(const Frame *frame, const Insn *pc) {
    Routine *routine = frame->routine;
    const Code *code = routine->method->info->code;
    int64_t before = frame->zero - pc->b, deepest = before > frame->zero ? before : frame->zero;
    check(frame, pc, "the computed stack depth", before, pc->a);
    check(frame, pc, "the running stack depth", pc->a, before);
    check(frame, pc, "max_stack", deepest, code->max_stack);
    check(frame, pc, "the computed max_stack", deepest, routine->stack_slots);
    check(frame, pc, "max_locals", pc->c, code->max_locals);
    Instruction instruction = known_instruction(code->code, position_of(frame, pc)->offset);
    check(frame, pc, "the computed max_locals", pc->c, instruction_locals(&instruction));
    if (deepest > routine->reached_stack) routine->reached_stack = (uint32_t)deepest;
    if ((uint32_t)pc->c > routine->reached_locals) routine->reached_locals = (uint32_t)pc->c;
}
