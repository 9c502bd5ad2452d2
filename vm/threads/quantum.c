#include "vm/threads/quantum.h"

#include "vm/interp/code.h"
#include "vm/vm.h"

enum {
    SLICE = 5040, /* has many divisors, so that a short loop ends each slice in the same place */
    SLICES = 50,  /* about a millisecond */
    SHORTEST_SEEDED_QUANTUM = 16,
    SEEDED_QUANTUM_DOUBLINGS = 13,
    URGENT_FACTOR = 8,
    WATCHED_STACK_SIZE = 256, /* bytes below the innermost frame */
};

uint32_t next_random(void) {
    vm.scheduler.random++;
    return hash_bytes(&(uint64_t[]){vm.options.seed, vm.scheduler.random}, 2 * sizeof(uint64_t));
}

/* The threads that finalize and clean are among these, and have to keep up with those that allocate. */
static bool is_urgent(const Thread *thread) {
    return thread->peer && FIELD_AT(int32_t, thread->peer, vm.known.Thread_priority) > NORMAL_PRIORITY;
}

/* Turns vary, or a loop could end each of them while it holds the same lock. Seeded ones are of every order of
 * magnitude, so that both narrow and wide races get their chance. */
void begin_quantum(Thread *thread) {
    int32_t factor = is_urgent(thread) ? URGENT_FACTOR : 1;
    if (vm.options.seeded) {
        uint32_t scale = (uint32_t)SHORTEST_SEEDED_QUANTUM << next_random() % SEEDED_QUANTUM_DOUBLINGS;
        thread->budget = factor * (int32_t)(1 + next_random() % scale);
    } else {
        thread->budget = (int32_t)(SLICE + next_random() % SLICE);
        thread->slices = factor * SLICES;
    }
    if (has_request(thread)) end_quantum(thread);
}

/* Whatever a loop computes passes through the slots of its innermost frames. */
bool only_spins(Thread *thread) {
    if (!vm.scheduler.first_ready) return false;
    const Frame *frame = thread->frame;
    const char *start = (const char *)frame, *end = (const char *)(frame_operands(frame) + frame->routine->stack_slots);
    start = start - thread->stack_base > WATCHED_STACK_SIZE ? start - WATCHED_STACK_SIZE : thread->stack_base;
    uint32_t earlier = thread->fingerprint;
    thread->fingerprint = hash_bytes(start, (size_t)(end - start));
    return thread->fingerprint == earlier;
}

bool renew_budget(Thread *thread) {
    if (!thread->slices) return false;
    thread->slices--;
    thread->budget = SLICE - 1;
    return true;
}
