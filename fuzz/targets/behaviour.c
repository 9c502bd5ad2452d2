#include "fuzz/targets/behaviour.h"

#include "fuzz/targets/feedback.h"
#include "vm/base/map.h"
#include "vm/flow/effect.h"
#include "vm/interp/code.h"

#include <math.h>

static void mark(uint64_t key) { feedback.map[key * 0x9e3779b97f4a7c15 >> 32 & (BEHAVIOUR_SIZE - 1)] = 1; }
static uint64_t key_of_text(const char *text) { return (uint64_t)hash_bytes(text, strlen(text)) << 32; }

void behaviour_of_class(const char *what, uint16_t version) {
    /* Rules change only at these versions. */
    static const uint16_t eras[] = {49, 50, 51, 53, 55};
    size_t era = 0;
    while (era < COUNT_OF(eras) && version >= eras[era]) era++;
    mark(key_of_text(what) + era);
}

static unsigned integer_class(int64_t value, int64_t most) {
    if (value >= -1 && value <= 1) return (unsigned)(value + 1);
    return value == most ? 3 : value == -most - 1 ? 4 : value < 0 ? 5 : value < 64 ? 6 : 7;
}

static unsigned floating_class(double value) {
    if (isnan(value)) return 0;
    return (isinf(value) ? 1 : value == 0 ? 3 : fabs(value) >= 0x1p31 ? 5 : 7) + !!signbit(value);
}

static unsigned operand_class(char letter, Slot operand) {
    switch (letter) {
    case 'I': return integer_class(operand.i, INT32_MAX);
    case 'J': return integer_class(operand.j, INT64_MAX);
    case 'F': return floating_class(operand.f);
    case 'D': return floating_class(operand.d);
    default: return operand.ref != NULL;
    }
}

/* Of the last two operands, where the opcode says what they are. Those of a store or a return only pass through. */
static uint64_t operand_classes(Activation at, Opcode opcode) {
    const OpcodeInfo *info = &opcode_table[opcode];
    if (*info->pops > 'Z' || strchr(info->pops, '*') || (opcode >= OP_istore && opcode <= OP_astore_3)) return 0;
    const Slot *operand = activation_operands(at) + at.frame->zero - opcode_slots[opcode].pops;
    uint64_t classes = 0;
    for (const char *letter = info->pops; *letter; operand += type_slots(*letter++))
        classes = (classes << 4 | operand_class(*letter, *operand)) & 0xff;
    return classes;
}

void behaviour_of_event(const Thread *thread, const Event *event) {
    /* A branch's outcome shows at the next instruction. */
    static uint64_t branch;
    static uint32_t branch_end;
    if (event->kind == EVENT_ENTRY || event->kind == EVENT_RETURN) return;
    uint32_t offset = activation_offset(event->at);
    const uint8_t *code = event->at.method->info->code->code.data + offset;
    Opcode opcode = code[*code == OP_wide];
    uint64_t key = (uint64_t)(*code == OP_wide) << 8 | opcode;
    if (event->kind != EVENT_INSTRUCTION) {
        const Class *thrown = thread->exception->klass;
        mark(key_of_text(thrown->trusted ? thrown->name : "") + (key << 1) + (event->kind == EVENT_CATCH));
        return;
    }
    if (branch) mark(branch << 1 | (offset == branch_end));
    key = (key << 8 | operand_classes(event->at, opcode)) << 8;
    branch = opcode_table[opcode].control == CONTROL_BRANCH ? key : 0;
    branch_end = offset + 3;
    if (!branch) mark(key << 1);
}
