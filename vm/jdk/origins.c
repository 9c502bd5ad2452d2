#include "vm/jdk/origins.h"

#include "vm/flow/effect.h"

#include <string.h>

enum { MEMORY_LIMIT = 8 << 20, LARGEST_PUSH = 6 };

typedef struct {
    Arena *arena;
    Origins **before;
    bool grew;
} Walk;

static size_t size_for(uint32_t depth) { return sizeof(Origins) + depth * sizeof(uint16_t); }

static void flow_to(Walk *walk, int64_t offset, const Origins *state) {
    Origins *known = walk->before[offset];
    if (!known) {
        walk->before[offset] = arena_copy(walk->arena, state, size_for(state->depth));
        walk->grew = true;
        return;
    }
    known->written_locals |= state->written_locals;
    for (uint32_t i = 0; i < known->depth; i++)
        if (known->offsets[i] != state->offsets[i]) known->offsets[i] = NO_ORIGIN;
}

static void apply(const ClassFile *file, const Instruction *instruction, Origins *state) {
    Opcode opcode = instruction->general;
    Effect effect;
    if (opcode == OP_checkcast || !instruction_effect(file, instruction, &effect)) return;
    state->depth -= effect.pops;
    uint16_t pushed[LARGEST_PUSH], *top = state->offsets + state->depth;
    for (uint32_t i = 0; i < effect.pushes; i++)
        pushed[i] = opcode_is_shuffle(opcode) ? top[opcode_table[opcode].pushes[i] - 'a'] : instruction->offset;
    memcpy(top, pushed, effect.pushes * sizeof *pushed);
    state->depth += effect.pushes;
    for (uint32_t local = instruction->index; opcode_is_store(opcode) && local < instruction_locals(instruction);
         local++)
        if (local < 64) state->written_locals |= UINT64_C(1) << local;
}

static void step(Walk *walk, const ClassFile *file, const Instruction *instruction, Origins *state) {
    const Origins *before = walk->before[instruction->offset];
    uint32_t next = instruction->offset + instruction->length;
    if (instruction->general == OP_jsr) flow_to(walk, next, before);
    memcpy(state, before, size_for(before->depth));
    apply(file, instruction, state);
    if (falls_through(instruction)) flow_to(walk, next, state);
    for (uint32_t i = 0; i < branch_count(instruction); i++) flow_to(walk, branch_target(instruction, i), state);
}

Origins **trace_origins(Arena *arena, const ClassFile *file, const Code *code, uint32_t goal) {
    Walk walk = {.arena = arena, .before = ARENA_NEW(arena, Origins *, code->code.length + 1)};
    Origins *state = arena_alloc(arena, size_for(code->max_stack + LARGEST_PUSH));
    flow_to(&walk, 0, state);
    state->depth = 1;
    state->offsets[0] = NO_ORIGIN;
    for (uint32_t i = 0; i < code->handler_count; i++) flow_to(&walk, code->handlers[i].handler, state);
    while (walk.grew) {
        walk.grew = false;
        Instruction instruction;
        for (uint32_t offset = 0; offset < code->code.length; offset += instruction.length) {
            if (offset == goal && walk.before[goal]) return walk.before;
            if (arena->size > MEMORY_LIMIT || !decode_instruction(code->code, offset, &instruction)) break;
            if (walk.before[offset]) step(&walk, file, &instruction, state);
        }
    }
    return walk.before;
}
