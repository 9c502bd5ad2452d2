#include "vm/interp/translate/blocks.h"

#include "vm/flow/effect.h"

enum { LONGEST_TAIL = 10 };

static uint32_t end_of_closed_tail(const Translator *t, Instruction jump) {
    uint32_t offset = (uint32_t)jump.target;
    for (int count = 0; count < LONGEST_TAIL; count++) {
        Instruction instruction = instruction_at(t, offset);
        Control control = opcode_table[instruction.opcode].control;
        offset += instruction.length;
        if (control == CONTROL_RETURN || (control == CONTROL_BRANCH && jump.target < jump.offset)) return offset;
        if (control == CONTROL_JUMP) {
            jump = instruction;
            offset = (uint32_t)jump.target;
        } else if (control != CONTROL_NEXT || instruction.opcode == OP_invokedynamic) {
            /* Each invokedynamic is linked once. */
            break;
        }
    }
    return 0;
}

Tail tail_of(const Translator *t, const Instruction *jump) {
    if (t->routine->plain) return (Tail){TAIL_NONE, 0};
    uint32_t end = end_of_closed_tail(t, *jump);
    if (end) return (Tail){TAIL_CLOSED, end};
    Instruction first = instruction_at(t, (uint32_t)jump->target);
    bool stores = first.general >= OP_istore && first.general <= OP_astore;
    return (Tail){stores ? TAIL_STORE : TAIL_NONE, first.offset + first.length};
}

static void mark_targets(Translator *t, const Instruction *instruction) {
    Tail tail = instruction->general == OP_goto ? tail_of(t, instruction) : (Tail){TAIL_NONE, 0};
    if (tail.kind != TAIL_NONE) {
        t->marks[tail.end] |= MARK_LABEL;
        return;
    }
    if (instruction->general == OP_jsr) t->marks[instruction->offset + instruction->length] |= MARK_LANDING;
    for (uint32_t i = 0, count = branch_count(instruction); i < count; i++)
        t->marks[branch_target(instruction, i)] |= MARK_LABEL;
}

void mark_blocks(Translator *t, const Depths *depths) {
    const Code *code = t->method->info->code;
    for (uint32_t i = 0; i < code->handler_count; i++) t->marks[code->handlers[i].handler] |= MARK_LANDING;
    for (uint32_t offset = 0; offset < code->code.length; offset++) {
        if (!depths->points[offset].reached) continue;
        Opcode opcode = code->code.data[offset];
        if (opcode == OP_monitorenter) t->routine->uses_monitors = true;
        if (opcode_table[opcode].control == CONTROL_NEXT) continue;
        Instruction instruction = instruction_at(t, offset);
        mark_targets(t, &instruction);
    }
}
