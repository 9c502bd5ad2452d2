#include "fuzz/model/graph.h"

uint32_t insn_target_count(const Insn *insn) {
    switch (insn_control(insn)) {
    case CONTROL_BRANCH:
    case CONTROL_JUMP:
    case CONTROL_JSR: return 1;
    case CONTROL_SWITCH: return 1 + insn->case_count;
    default: return 0;
    }
}

bool insn_falls_through(const Insn *insn) {
    Control control = insn_control(insn);
    return control == CONTROL_NEXT || control == CONTROL_BRANCH || control == CONTROL_JSR;
}

uint32_t *label_positions(Arena *arena, const CodeModel *code) {
    uint32_t *positions = ARENA_NEW(arena, uint32_t, code->label_count + 1);
    for (Label label = 0; label <= code->label_count; label++) positions[label] = (uint32_t)code->insns.count;
    VEC_FOREACH (insn, code->insns)
        if (insn->opcode == PSEUDO_LABEL) positions[insn->target] = (uint32_t)(insn - code->insns.items);
    return positions;
}

uint8_t *code_arrivals(Arena *arena, const CodeModel *code) {
    const uint32_t *positions = label_positions(arena, code);
    uint8_t *arrivals = ARENA_NEW(arena, uint8_t, code->insns.count + 1);
    VEC_FOREACH (insn, code->insns) {
        for (uint32_t i = 0; i < insn_target_count(insn); i++) {
            uint32_t to = positions[insn_target(insn, i)];
            arrivals[to] |= ARRIVES_BY_JUMP | (to < insn - code->insns.items ? ARRIVES_BACKWARD : 0);
        }
    }
    VEC_FOREACH (handler, code->handlers) {
        uint32_t to = positions[handler->handler];
        arrivals[to] |= ARRIVES_BY_THROW | (to < positions[handler->end] ? ARRIVES_BACKWARD : 0);
    }
    for (size_t i = 0; i < code->insns.count; i++) {
        if (code->insns.items[i].opcode != PSEUDO_LABEL) continue;
        arrivals[i + 1] |= arrivals[i];
        arrivals[i] = 0;
    }
    return arrivals;
}

typedef struct {
    Arena *arena;
    const CodeModel *code;
    const uint32_t *positions;
    bool *reached;
    uint32_t *live_before; /* by index: how many instructions before it are reached */
} Walk;

static void walk_from(Walk *walk, uint32_t first) {
    const InsnList *insns = &walk->code->insns;
    VEC(uint32_t) starts = {0};
    LIST_PUSH(walk->arena, starts, first);
    while (starts.count) {
        for (uint32_t at = VEC_POP(starts); at < insns->count && !walk->reached[at]; at++) {
            const Insn *insn = &insns->items[at];
            walk->reached[at] = true;
            for (uint32_t i = 0; i < insn_target_count(insn); i++)
                LIST_PUSH(walk->arena, starts, walk->positions[insn_target(insn, i)]);
            if (!insn_falls_through(insn)) break;
        }
    }
}

static bool covers_live_code(const Walk *walk, const HandlerModel *handler) {
    return walk->live_before[walk->positions[handler->start]] < walk->live_before[walk->positions[handler->end]];
}

/* Returns whether that reached anything new. */
static bool walk_handlers(Walk *walk) {
    const InsnList *insns = &walk->code->insns;
    for (size_t i = 0; i < insns->count; i++)
        walk->live_before[i + 1] = walk->live_before[i] + (walk->reached[i] && insns->items[i].opcode != PSEUDO_LABEL);
    bool grew = false;
    VEC_FOREACH (handler, walk->code->handlers) {
        uint32_t start = walk->positions[handler->handler];
        if (start == insns->count || walk->reached[start] || !covers_live_code(walk, handler)) continue;
        walk_from(walk, start);
        grew = true;
    }
    return grew;
}

static void drop_unnamed_labels(Arena *scratch, CodeModel *code) {
    bool *named = ARENA_NEW(scratch, bool, code->label_count + 1);
    VEC_FOREACH (insn, code->insns)
        for (uint32_t i = 0; i < insn_target_count(insn); i++) named[insn_target(insn, i)] = true;
    VEC_FOREACH (handler, code->handlers) named[handler->start] = named[handler->end] = named[handler->handler] = true;
    VEC_FOREACH (line, code->lines) named[line->start] = true;
    VEC_FOREACH (variable, code->variables) named[variable->start] = named[variable->end] = true;
    LIST_KEEP(insn, code->insns, insn->opcode != PSEUDO_LABEL || named[insn->target]);
}

void code_drop_unreachable(Arena *scratch, CodeModel *code) {
    size_t count = code->insns.count;
    Walk walk = {scratch, code, label_positions(scratch, code), ARENA_NEW(scratch, bool, count),
                 ARENA_NEW(scratch, uint32_t, count + 1)};
    walk_from(&walk, 0);
    while (walk_handlers(&walk)) continue;
    LIST_KEEP(handler, code->handlers, covers_live_code(&walk, handler));
    LIST_KEEP(insn, code->insns, insn->opcode == PSEUDO_LABEL || walk.reached[insn - code->insns.items]);
    if (!code->frames.count) drop_unnamed_labels(scratch, code);
}
