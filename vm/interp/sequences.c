#include "vm/interp/sequences.h"

#include "vm/interp/observer.h"
#include "vm/vm.h"

/* The sequences form a tree, whose roots are the single steps. A node is a Step, or STEP_COUNT plus the index of a
 * sequence. This table leads from a node and one more step to the next node. */
enum { EDGE_MASK = 2 * MOST_SEQUENCES - 1, EDGE_BITS = __builtin_popcount(EDGE_MASK) };
static struct {
    uint32_t keys[EDGE_MASK + 1];
    uint16_t nodes[EDGE_MASK + 1];
    bool filled;
} edges;

static uint32_t edge_key(uint32_t node, bool passes, Step step) { return node << 16 | (uint32_t)passes << 15 | step; }

/* The place of the key, or the empty one where it would go. */
static uint32_t find_edge(uint32_t key) {
    uint32_t at = key * 0x9e3779b1U >> (32 - EDGE_BITS);
    while (edges.keys[at] && edges.keys[at] != key) at = (at + 1) & EDGE_MASK;
    return at;
}

static void fill_edges(void) {
    for (uint32_t i = 0; i < sequence_count; i++) {
        const SequenceStep *steps = sequences[i].steps;
        uint32_t node = steps[0].step;
        for (uint32_t next = 1; next < LONGEST_SEQUENCE && steps[next].step; next++) {
            uint32_t key = edge_key(node, steps[next - 1].passes, steps[next].step), at = find_edge(key);
            if (!edges.keys[at]) edges.nodes[at] = (uint16_t)(STEP_COUNT + i);
            edges.keys[at] = key;
            node = edges.nodes[at];
        }
    }
    edges.filled = true;
}

/* Returns 0 if no sequence goes on so. One that stores a result also serves where it need not. */
static uint32_t extend(uint32_t node, bool passes, Step step) {
    uint32_t longer = passes ? edges.nodes[find_edge(edge_key(node, true, step))] : 0;
    return longer ? longer : edges.nodes[find_edge(edge_key(node, false, step))];
}

uint32_t choose_handler(Routine *routine, uint32_t index) {
    if (UNLIKELY(!edges.filled)) fill_edges();
    const Position *last = &routine->positions[index], *end = routine->positions + routine->length;
    uint32_t node = last->step, taken = 1;
    for (const Position *next = last + 1; !routine->plain && node != STEP_link_site && next < end; next++) {
        if (next->step == STEP_continuation) continue;
        uint32_t longer = next->step == STEP_link_site ? 0 : extend(node, last->passes, next->step);
        if (!longer) break;
        node = longer;
        last = next;
        taken++;
    }
    Handler *handler = node < STEP_COUNT ? step_handlers[node] : sequences[node - STEP_COUNT].handler;
    if (UNLIKELY(vm.observer) && vm.observer->wrap) handler = vm.observer->wrap(routine, index, handler, taken);
    routine->code[index].handler = handler;
    return taken;
}

void change_step(Routine *routine, const Insn *insn, Step step) {
    uint32_t index = (uint32_t)(insn - routine->code);
    if (routine->positions[index].step == STEP_forward) return;
    routine->positions[index].step = (uint16_t)step;
    for (uint32_t changed = 0, next = index + 1; next-- && changed < LONGEST_SEQUENCE;) {
        if (routine->positions[next].step == STEP_continuation) continue;
        choose_handler(routine, next);
        /* No sequence runs through a site that is not linked. */
        if (next < index && routine->positions[next].step == STEP_link_site) break;
        changed++;
    }
}
