#include "vm/interp/sequences.h"

#include "vm/interp/observer.h"
#include "vm/interp/steps/all.h"

#define SEQUENCE2(a, b) HANDLER(run_##a##__##b, RUN(a) RUN(b))
#define SEQUENCE3(a, b, c) HANDLER(run_##a##__##b##__##c, RUN(a) RUN(b) RUN(c))
#define SEQUENCE4(a, b, c, d) HANDLER(run_##a##__##b##__##c##__##d, RUN(a) RUN(b) RUN(c) RUN(d))
#include "vm/interp/sequences.def"
#undef SEQUENCE2
#undef SEQUENCE3
#undef SEQUENCE4

/* A key is the steps as the digits of a number. */
#define THEN(key, step) ((uint64_t)(key) << 16 | (step))
#define KEY2(a, b) THEN(STEP_##a, STEP_##b)
#define KEY3(a, b, c) THEN(KEY2(a, b), STEP_##c)

static Handler *find_sequence(uint64_t key) {
    switch (key) {
#define SEQUENCE2(a, b)                                                                                                \
    case KEY2(a, b): return run_##a##__##b;
#define SEQUENCE3(a, b, c)                                                                                             \
    case KEY3(a, b, c): return run_##a##__##b##__##c;
#define SEQUENCE4(a, b, c, d)                                                                                          \
    case THEN(KEY3(a, b, c), STEP_##d): return run_##a##__##b##__##c##__##d;
#include "vm/interp/sequences.def"
    default: return NULL;
    }
}

uint32_t choose_handler(Routine *routine, uint32_t index) {
    uint64_t key = routine->positions[index].step;
    Handler *handler = step_handlers[key];
    uint32_t seen = 1, taken = 1;
    for (uint32_t next = index + 1; !routine->plain && next < routine->length && seen < LONGEST_SEQUENCE; next++) {
        Step step = routine->positions[next].step;
        if (step == STEP_continuation) continue;
        if (step == STEP_link_site) break;
        key = THEN(key, step);
        seen++;
        Handler *longer = find_sequence(key);
        if (!longer) continue;
        handler = longer;
        taken = seen;
    }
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
        changed++;
    }
}
