#include "vm/interp/stack.h"

#include "vm/interp/code.h"

static Activation activation_at(Frame *frame, const Insn *pc) {
    for (; frame && !frame->routine->method; frame = frame->caller) pc = frame->call;
    return (Activation){frame ? frame->routine->method : NULL, frame, pc};
}

Activation innermost_activation(const Thread *thread) { return activation_at(thread->frame, thread->pc); }
Activation caller_of(Activation activation) { return activation_at(activation.frame->caller, activation.frame->call); }
uint32_t activation_offset(Activation activation) { return position_of(activation.frame, activation.pc)->offset; }
Slot *activation_local(Activation activation, uint32_t index) { return &frame_locals(activation.frame)[index]; }
Slot *activation_operands(Activation activation) { return frame_operands(activation.frame); }

static uint32_t local_count(const Routine *routine) { return (uint32_t)(routine->locals_size / sizeof(Slot)); }

/* Slots count through the locals and on into the operands. */
static int32_t slot_distance(const Routine *routine, uint32_t slot) {
    return (int32_t)(slot * sizeof(Slot) - routine->locals_size + (slot < local_count(routine) ? 0 : sizeof(Frame)));
}

static uint32_t read_return_address(const void *frame, uint32_t slot) {
    return (uint32_t)slot_at(frame, slot_distance(((const Frame *)frame)->routine, slot))->i;
}

uint32_t activation_kinds(Activation activation, uint8_t *kinds) {
    Routine *routine = activation.frame->routine;
    Class *owner = activation.method->owner;
    if (!routine->kinds) routine->kinds = flow_slot_kinds(&owner->arena, owner->file, activation.method->info);
    return slot_kinds_in_frame(routine->kinds, activation_offset(activation), read_return_address, activation.frame,
                               kinds);
}

/* The slots of a frame that hold references, by rising distance. */
struct ReferenceMap {
    uint32_t count;
    int32_t distances[];
};

static void argument_kinds(const Method *method, uint8_t *kinds) {
    if (!method_is(method, ACC_STATIC)) *kinds++ = SLOT_REFERENCE;
    for (const char *type = method->info->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        if (type_is_reference(*type)) *kinds = SLOT_REFERENCE;
        kinds += type_slots(*type);
    }
}

static ReferenceMap *make_map(Arena *arena, Activation activation) {
    const Routine *routine = activation.frame->routine;
    const Position *position = position_of(activation.frame, activation.pc);
    const Code *code = activation.method->info->code;
    uint32_t locals = local_count(routine), slots = locals, count = 0;
    uint8_t *kinds = xcalloc(locals + routine->stack_slots + 1, 1);
    if (code && !position->in_prologue)
        slots += activation_kinds(activation, kinds);
    else
        argument_kinds(activation.method, kinds);
    uint32_t index = (uint32_t)(activation.pc - routine->code);
    for (const Alias *alias = routine->aliases;
         alias < routine->aliases + routine->alias_count && alias->index <= index; alias++)
        if (alias->index == index && kinds[locals + alias->operand] == SLOT_REFERENCE)
            kinds[alias->local] = SLOT_REFERENCE;
    for (uint32_t i = 0; i < slots; i++) {
        if (i >= locals && i - locals < LAZY_LIMIT && (position->lazy >> (i - locals) & 1)) kinds[i] = SLOT_UNUSABLE;
        count += kinds[i] == SLOT_REFERENCE;
    }
    ReferenceMap *map = arena_alloc(arena, sizeof *map + count * sizeof *map->distances);
    for (uint32_t i = 0; i < slots; i++)
        if (kinds[i] == SLOT_REFERENCE) map->distances[map->count++] = slot_distance(routine, i);
    free(kinds);
    return map;
}

/* In a subroutine the map depends on who called it, so those are not kept. */
static const ReferenceMap *reference_map(Arena *scratch, Activation activation) {
    Routine *routine = activation.frame->routine;
    if (routine->has_subroutines) return make_map(scratch, activation);
    Arena *arena = &activation.method->owner->arena;
    if (!routine->maps) routine->maps = ARENA_NEW(arena, ReferenceMap *, routine->length);
    ReferenceMap **map = &routine->maps[activation.pc - routine->code];
    if (!*map) *map = make_map(arena, activation);
    return *map;
}

void visit_stack(const Thread *thread, const StackVisitor *visitor) {
    Arena scratch = {0};
    const Slot *callee = (const Slot *)(thread->stack_limit + STACK_SLACK);
    for (Activation at = innermost_activation(thread); at.method; at = caller_of(at)) {
        /* The arguments of a call belong to the callee, which may have put anything there. */
        const Slot *end = at.frame->zero == OPERANDS_DISCARDED ? frame_operands(at.frame) : callee;
        const ReferenceMap *map = reference_map(&scratch, at);
        for (uint32_t i = 0; i < map->count && slot_at(at.frame, map->distances[i]) < end; i++)
            visitor->visit(visitor->context, &slot_at(at.frame, map->distances[i])->ref);
        if (visitor->keep) visitor->keep(visitor->context, at.method->owner);
        callee = frame_locals(at.frame);
    }
    arena_free(&scratch);
}
