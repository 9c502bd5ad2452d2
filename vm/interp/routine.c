#include "vm/interp/routine.h"

#include "vm/interp/sequences.h"
#include "vm/interp/translate/translate.h"
#include "vm/vm.h"

Routine *routine_of(Method *method) {
    if (UNLIKELY(!method->routine)) {
        Class *owner = method->owner;
        size_t size = owner->arena.size;
        method->routine = translate(&owner->arena, method, vm.options.plain);
        if (owner->loader->object) heap_charge_metadata(owner->arena.size - size);
    }
    return method->routine;
}

void retire_routine(Method *method) {
    if (method->routine) change_step(method->routine, method->routine->code, STEP_forward);
    method->routine = NULL;
}

const Insn *landing_at(const Routine *routine, uint32_t offset) {
    uint32_t low = 0, high = routine->landing_count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (routine->landings[middle].offset <= offset)
            low = middle;
        else
            high = middle;
    }
    return &routine->code[routine->landings[low].index];
}
