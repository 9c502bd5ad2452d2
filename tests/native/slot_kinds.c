/* Reads a stream of cases (see ci/verdicts/compare.py), and runs each method that verifies along random paths, with
 * kinds for values. At every step it plays the collector: a reference that the slot kinds do not report goes stale, and
 * the method must never use one. Prints the number of steps, and of those inside a subroutine. */
#include "fuzz/class_path.h"
#include "fuzz/random.h"
#include "tests/native/case_stream.h"
#include "vm/classfile/descriptor.h"
#include "vm/classfile/print.h"
#include "vm/flow/depths.h"
#include "vm/flow/effect.h"
#include "vm/flow/kinds.h"

enum { PATHS = 4, MOST_STEPS = 200 };

typedef struct {
    SlotKind kind;
    uint32_t returns_to;
} Value;

typedef struct {
    Random random;
    const ClassFile *file;
    const MethodInfo *method;
    const SlotKinds *analysis;
    Depths depths;
    Value *slots; /* the locals, and then the stack up to `top` */
    uint8_t *kinds;
    uint32_t top, offset;
    size_t steps, subroutine_steps;
} Run;

static void expect(const Run *run, bool holds, const char *what, uint32_t slot) {
    if (holds) return;
    print_method(stderr, run->file, run->method);
    fatal("%s: offset %u, slot %u: %s", run->file->name, run->offset, slot, what);
}

static void push(Run *run, char letter) {
    SlotKind kind = letter == 'J'           ? SLOT_LONG
                    : letter == 'D'         ? SLOT_DOUBLE
                    : letter == 'F'         ? SLOT_FLOAT
                    : strchr("AL[", letter) ? SLOT_REFERENCE
                                            : SLOT_INT;
    run->slots[run->top++] = (Value){.kind = kind};
    if (type_slots(letter) == 2) run->slots[run->top++] = (Value){.kind = SLOT_SECOND};
}

static uint32_t read_return_address(const void *frame, uint32_t slot) {
    const Run *run = frame;
    expect(run, run->slots[slot].kind == SLOT_RETURN_ADDRESS, "is read as a return address", slot);
    return run->slots[slot].returns_to;
}

static void collect(Run *run) {
    uint32_t depth = slot_kinds_in_frame(run->analysis, run->offset, read_return_address, run, run->kinds);
    DepthPoint point = run->depths.points[run->offset];
    expect(run,
           run->method->code->max_locals + depth == run->top && point.reached && point.depth == depth &&
               depth <= run->depths.deepest,
           "the depth is wrong", run->top);
    for (uint32_t slot = 0; slot < run->top; slot++) {
        expect(run, run->kinds[slot] == SLOT_UNUSABLE || run->kinds[slot] == run->slots[slot].kind, "has another kind",
               slot);
        if (run->slots[slot].kind == SLOT_REFERENCE) run->slots[slot].kind = run->kinds[slot];
    }
}

static void apply(Run *run, const Instruction *instruction) {
    Effect effect;
    instruction_effect(run->file, instruction, &effect);
    const OpcodeInfo *info = &opcode_table[instruction->general];
    Value *operands = run->slots + (run->top -= effect.pops);
    Value *local = run->slots + instruction->index;
    if (opcode_is_shuffle(instruction->general)) {
        Value moved[4];
        memcpy(moved, operands, effect.pops * sizeof *moved);
        for (const char *letter = info->pushes; *letter; letter++) run->slots[run->top++] = moved[*letter - 'a'];
        return;
    }
    for (uint32_t i = 0; i < effect.pops; i++) expect(run, operands[i].kind != SLOT_UNUSABLE, "is stale", run->top + i);
    if (opcode_is_load(instruction->general)) expect(run, local->kind != SLOT_UNUSABLE, "is stale", instruction->index);
    if (opcode_is_store(instruction->general)) memcpy(local, operands, effect.pops * sizeof *local);
    if (instruction->general == OP_jsr)
        run->slots[run->top++] = (Value){SLOT_RETURN_ADDRESS, instruction->offset + instruction->length};
    else if (effect.pushes)
        push(run, *(effect.result ? effect.result : info->pushes));
}

static bool throws(Run *run) {
    const Code *code = run->method->code;
    if (!code->handler_count || !random_percent(&run->random, 20)) return false;
    const ExceptionHandler *row = &code->handlers[random_below(&run->random, code->handler_count)];
    if (run->offset < row->start || run->offset >= row->end) return false;
    run->top = code->max_locals;
    push(run, 'A');
    run->offset = row->handler;
    return true;
}

/* Returns false when the method ends. */
static bool step(Run *run) {
    Instruction instruction;
    decode_instruction(run->method->code->code, run->offset, &instruction);
    collect(run);
    run->steps++;
    run->subroutine_steps += memchr(run->kinds, SLOT_RETURN_ADDRESS, run->top) != NULL;
    if (throws(run)) return true;
    apply(run, &instruction);
    uint32_t branches = branch_count(&instruction);
    if (instruction.general == OP_ret)
        run->offset = read_return_address(run, instruction.index);
    else if (falls_through(&instruction) && (!branches || random_percent(&run->random, 50)))
        run->offset += instruction.length;
    else if (branches)
        run->offset = (uint32_t)branch_target(&instruction, (uint32_t)random_below(&run->random, branches));
    else
        return false;
    bool has_jumped = run->offset != instruction.offset + instruction.length;
    expect(run, !has_jumped || run->depths.points[run->offset].joined, "is not marked as joined", 0);
    return true;
}

static void run_method(Run *run) {
    const Code *code = run->method->code;
    Arena arena = {0};
    size_t slot_count = (size_t)code->max_locals + code->max_stack;
    run->slots = ARENA_NEW(&arena, Value, slot_count);
    run->kinds = arena_alloc(&arena, slot_count);
    run->analysis = flow_slot_kinds(&arena, run->file, run->method);
    expect(run, flow_depths(&arena, run->file, run->method, &run->depths), "has no depths", 0);
    for (int path = 0; path < PATHS; path++) {
        memset(run->slots, 0, slot_count * sizeof *run->slots);
        run->top = run->offset = 0;
        if (!(run->method->access & ACC_STATIC)) push(run, 'A');
        for (const char *type = run->method->descriptor + 1; *type != ')'; type = descriptor_skip(type))
            push(run, *type);
        run->top = code->max_locals;
        for (int left = slot_count > UINT8_MAX ? MOST_STEPS / 20 : MOST_STEPS; left > 0 && step(run);) left--;
    }
    arena_free(&arena);
}

static void run_class(void *user, ClassPath *path, const char *name) {
    Run *run = user;
    ClassError error;
    PathClass *klass = class_path_load(path, name, &error);
    if (!klass || !class_path_link(klass, &error)) return;
    run->file = class_path_file(klass);
    for (run->method = run->file->methods; run->method < run->file->methods + run->file->method_count; run->method++)
        if (run->method->code) run_method(run);
}

int main(void) {
    Run run = {0};
    try_each_class(run_class, &run);
    printf("%zu %zu\n", run.steps, run.subroutine_steps);
    return 0;
}
