/* The flow engine: a cursor in one method, and the types there. Type checking and type inference both drive it, one
 * instruction at a time: flow_fetch, the checks that they want, flow_apply. */
#pragma once

#include "vm/flow/constants.h"
#include "vm/flow/row.h"
#include "vm/flow/rules.h"

typedef enum {
    FLOW_CHECKING,  /* verification by type checking (JVMS 4.10.1) */
    FLOW_INFERRING, /* verification by type inference (JVMS 4.10.2) */
    FLOW_LENIENT,   /* inference that ignores the declared limits, and stops only where it cannot go on */
} FlowMode;

/* What is known of each offset in the code. */
enum {
    MARK_INSTRUCTION = 1,
    MARK_TARGET = 2, /* a branch, a handler or a subroutine's return leads here; in type checking, a frame is here */
    MARK_SUBROUTINE = 4,  /* a jsr or ret is here */
    MARK_RANGE_START = 8, /* some handler's range starts here */
    MARK_REACHED = 16,
    MARK_LAST = 32, /* the last instruction */
};

/* A subroutine that is running, and through `caller` those that it runs within. */
typedef struct Subroutine {
    const struct Subroutine *caller;
    uint16_t entry;
    uint16_t level; /* 1 for the outermost */
} Subroutine;

typedef struct {
    SavedRow locals, stack, touched;
    const Subroutine *subroutine;
    bool this_uninitialized, this_failed;
} SavedFrame;

typedef struct {
    Arena *arena;
    TypeTable *types;
    const ClassFile *file;
    const MethodInfo *method;
    const Code *code;
    FlowMode mode;
    ClassError *error;
    VerifyRule broken; /* after a failure */
    uint64_t work;     /* roughly the slots and handlers looked at so far */

    uint8_t *marks;
    uint32_t needed_locals; /* by the arguments and the instructions */
    uint32_t jsr_count;
    bool has_shortcuts; /* see shortcuts.h */
    uint32_t stack_limit, stack_capacity, deepest;
    VType result; /* of the method, or ITEM_Top if it returns nothing */

    Instruction instruction;
    uint32_t pops, pushes;
    ConstantUse *constant; /* or NULL if the instruction has none */

    Row locals, stack; /* of VType */
    /* For each local, in how many of the running subroutines it has been used, from the outermost inwards: a use counts
     * for all that are running (JVMS 4.10.2.5). Empty in a method without jsr. */
    Row touched;
    const Subroutine *subroutine;
    bool this_uninitialized; /* flagThisUninit */
    bool this_failed;        /* in type inference: some path leads here from a this() or super() that threw */
    SlotRange changed;       /* the locals that have changed since the handlers saw them */
} Flow;

/* Finds the instructions and handlers of `method`. */
bool flow_start(Flow *flow, Arena *arena, TypeTable *types, const ClassFile *file, const MethodInfo *method,
                FlowMode mode, ClassError *error);

/* Sets the types to those on entry. */
void flow_enter(Flow *flow);

/* Counts `steps` of work. Fails once the time or the memory is spent. */
bool flow_spend(Flow *flow, uint32_t steps);

SavedFrame flow_save(Flow *flow);
void flow_restore(Flow *flow, const SavedFrame *frame);

/* Called with the types that reach the handler at `target`. Only the locals in `locals` can be new to it. */
typedef bool HandlerVisitor(Flow *flow, uint32_t target, SlotRange locals);

/* The part of flow_visit_handlers for when there may be something to show. */
bool flow_visit_each_handler(Flow *flow, HandlerVisitor *visit);

/* Shows the current locals to each handler of the instruction that has yet to see them. Its exception is the stack. */
static inline bool flow_visit_handlers(Flow *flow, HandlerVisitor *visit) {
    bool has_news =
        flow->changed.start < flow->changed.end || (flow->marks[flow->instruction.offset] & MARK_RANGE_START);
    return flow->code->handler_count == 0 || !has_news || flow_visit_each_handler(flow, visit);
}

static inline bool flow_starts_instruction(const Flow *flow, int64_t offset) {
    return offset >= 0 && offset < (int64_t)flow->code->code.length && (flow->marks[offset] & MARK_INSTRUCTION);
}

/* Whether a range of the code can start at `start` and end at `end`. */
static inline bool flow_is_range(const Flow *flow, uint32_t start, uint32_t end) {
    return flow_starts_instruction(flow, start) &&
           (end == flow->code->code.length || flow_starts_instruction(flow, end));
}

/* The rows of the exception table in the order that decides which of two errors a class gets. HotSpot's type inference
 * takes them from the last. */
static inline const ExceptionHandler *flow_handler(const Flow *flow, uint32_t index) {
    return &flow->code->handlers[flow->mode == FLOW_CHECKING ? index : flow->code->handler_count - 1 - index];
}

static inline uint32_t flow_next_offset(const Flow *flow) {
    return flow->instruction.offset + flow->instruction.length;
}

/* The slots that the instruction pops, deepest first. The stack must hold them. */
static inline const VType *flow_operands(const Flow *flow) {
    return flow->stack.slots + (flow->stack.count - flow->pops);
}

/* Of a field access or a call. */
static inline const MemberRef *flow_member(const Flow *flow) { return &flow->constant->effect.member; }

/* Whether the instruction's constant decides what it pushes. */
static inline bool flow_has_result(const Flow *flow) { return flow->constant && flow->constant->effect.result; }

static inline bool flow_calls_initializer(const Flow *flow) {
    return flow->instruction.opcode == OP_invokespecial && flow_member(flow)->name[0] == '<';
}

/* The type that the Class constant at `index` names. */
static inline VType flow_class_at(Flow *flow, uint16_t index) { return constant_class(flow->types, flow->file, index); }

/* The class that the instruction's constant names, itself or as a member's owner. */
static inline VType flow_named_class(Flow *flow) {
    return flow_class_at(flow, opcode_uses_member(flow->instruction.opcode) ? flow_member(flow)->owner
                                                                            : flow->instruction.index);
}

static inline void flow_note_change(Flow *flow, uint32_t local) {
    if (local < flow->changed.start) flow->changed.start = local;
    if (local >= flow->changed.end) flow->changed.end = local + 1;
}

/* Sets one slot, whatever it means for a long or double beside it. */
static inline void flow_set_local(Flow *flow, uint32_t local, VType type) {
    if (flow->locals.slots[local] == type) return;
    row_set(&flow->locals, local, type);
    flow_note_change(flow, local);
}

/* What a local holds after the first slot of a long or double. HotSpot's type inference keeps the halves apart, and
 * each outlives the other, which shows in the classes that it loads. Elsewhere it is ITEM_Top, and the first half goes
 * when the second is overwritten. */
static inline VType flow_second_half(const Flow *flow, VType wide) {
    return flow->mode == FLOW_INFERRING ? vtype_make(ITEM_Top, wide) : ITEM_Top;
}

/* Sets the one or two slots of a value. */
static inline void flow_store(Flow *flow, uint32_t local, VType type) {
    if (local > 0 && vtype_is_wide(flow->locals.slots[local - 1]) && flow->mode != FLOW_INFERRING)
        flow_set_local(flow, local - 1, ITEM_Top);
    flow_set_local(flow, local, type);
    if (vtype_is_wide(type)) flow_set_local(flow, local + 1, flow_second_half(flow, type));
}

/* The work of comparing the current frame with a saved one, apart from the slots that differ. */
static inline uint32_t flow_comparison_cost(const Flow *flow, SlotRange locals) {
    uint32_t slots = flow->stack.count + (locals.end == ALL_SLOTS.end ? flow->locals.count : locals.end - locals.start);
    return 4 + slots / 16;
}

/* The slots up to the end of the last usable local. */
static inline uint32_t flow_locals_in_use(const Flow *flow) {
    uint32_t count = flow->locals.count;
    while (count > 0 && flow->locals.slots[count - 1] == ITEM_Top) count--;
    return count + (count > 0 && vtype_is_wide(flow->locals.slots[count - 1]));
}

static inline void flow_push(Flow *flow, VType type) {
    row_push(&flow->stack, type);
    if (vtype_is_wide(type)) row_push(&flow->stack, ITEM_Top);
}
