/* Register code, and the frames that it runs in.
 *
 *     ... caller's operands | arguments, other locals | Frame | operand stack ...
 *
 * A callee's first locals are the caller's last operands. An instruction names a slot by its distance in bytes from the
 * Frame. A result is stored in its slot, and also stays in a machine register, the accumulator, for the next
 * instruction to use. */
#pragma once

#include "vm/classes/class.h"
#include "vm/flow/kinds.h"
#include "vm/threads/thread.h"

/* With no register to save, a handler needs no prologue. The attribute can crash the compiler under ASan. */
#if __has_attribute(preserve_none) && !__has_feature(address_sanitizer)
#define HANDLER_ABI __attribute__((preserve_none))
#else
#define HANDLER_ABI
#endif

/* There is an accumulator for each kind of machine register. A step that fills one without having used it moves the old
 * value on to `held`, which so keeps a left operand while the right one is computed. */
#define HANDLER_PARAMETERS                                                                                             \
    const Insn *pc, Frame *frame, Thread *thread, int64_t budget, uint64_t acc, uint64_t held, double double_acc,      \
        double double_held, float float_acc, float float_held
#define HANDLER_ARGUMENTS pc, frame, thread, budget, acc, held, double_acc, double_held, float_acc, float_held

/* Runs an instruction and jumps to the next one's handler. */
typedef HANDLER_ABI void Handler(HANDLER_PARAMETERS);

/* Inputs go in a, b and dst, in that order. A branch has its target where b would be: every later instruction waits for
 * that address, which so takes a single load. */
struct Insn {
    Handler *handler;
    int32_t dst, a;
    union {
        struct {
            int32_t b, c;
        };
        uint64_t bits;
        void *pointer;
        const Insn *target;
    };
};

enum { MAX_COPIES = 4, CALL_LENGTH = 2 };

/* A call takes the room of two instructions. It fills its first few arguments itself, each from a slot plus a number.
 */
typedef struct {
    Handler *handler;
    int32_t dst, window; /* the window is the first argument */
    union {
        Routine *routine;
        size_t vtable_index, field_offset;
        const Selector *selector;
    };
    union {
        const Class *receiver; /* the class for which `routine` was selected */
        Object **appendix;
    };
    struct {
        int16_t from, addend;
    } copies[MAX_COPIES];
} CallInsn;

_Static_assert(sizeof(CallInsn) == CALL_LENGTH * sizeof(Insn), "a call is a whole number of instructions");

struct Frame {
    const Insn *call; /* the caller's current instruction */
    Frame *caller;
    Routine *routine;
    /* Zero, so that a constant can pass for a slot plus a number. Plain mode counts the operands here instead. */
    int64_t zero;
};

/* The value of Frame.zero while an exception looks for a handler in that frame. */
enum { OPERANDS_DISCARDED = -1 };

/* The lowest operands may be lazy: known to equal a constant or another slot, and not stored in their own. */
enum { LAZY_LIMIT = 16 };

/* Beyond the deepest operand there is room for an appendix, or for a value in the midst of a swap. */
enum { SPARE_SLOTS = 2 };

/* A call checks only where the Frame goes, so this much more must be mapped. */
enum { STACK_SLACK = (UINT16_MAX + SPARE_SLOTS + 2 * 256) * sizeof(Slot) + 2 * sizeof(Frame) };

/* The state of a frame just before an instruction, for everything but the handlers. */
typedef struct {
    uint16_t offset;      /* in the bytecode */
    uint16_t step;        /* the Step that the instruction now is; its handler may run the following ones too */
    uint16_t linked_step; /* what it was translated to, which it becomes once it is linked */
    uint16_t lazy;        /* a bit for each lazy operand */
    int16_t cached, held; /* the slots that the registers for integers and references repeat */
    bool in_prologue;     /* no handler covers it, and a synchronized method is not locked yet */
    bool passes;          /* only the next instruction uses its result, and takes it from the accumulator */
} Position;

/* A place where an exception or a `ret` can lead. */
typedef struct {
    uint32_t offset, index;
} Landing;

/* A lazy operand that stands for a local, at an instruction past a merge of paths. Another path may leave that local
 * unusable, and then only the operand says that it holds a reference. */
typedef struct {
    uint32_t index;
    uint16_t operand, local;
} Alias;

/* A value, unless the leaf declined. */
typedef struct {
    uint64_t bits;
    bool done;
} LeafResult;

/* Does the work of a library method in C. It never collects, and declines what it cannot finish. Declining has no
 * effect, except in a copy that faults. */
typedef LeafResult Leaf(const Slot *arguments, Thread *thread);

typedef struct ReferenceMap ReferenceMap;

/* A method's register code. It lives as long as the method's class. */
struct Routine {
    Method *method; /* NULL in the frame that C code calls from */
    Position *positions;
    const Landing *landings; /* by rising offset */
    const SlotKinds *kinds;  /* NULL until a collection needs it */
    ReferenceMap **maps;     /* likewise; by instruction */
    const Alias *aliases;    /* by rising index */
    uint32_t length, landing_count, alias_count;
    uint32_t stack_slots;                   /* what the code was computed to need */
    uint32_t reached_stack, reached_locals; /* the most that plain mode has seen in use */
    bool plain, has_subroutines, uses_monitors;
    uint8_t watch; /* Watch */
    Leaf *leaf;
    size_t locals_size;
    Insn code[];
};

static inline Slot *slot_at(const Frame *frame, int32_t distance) { return (Slot *)((char *)frame + distance); }
static inline Slot *frame_locals(const Frame *frame) { return (Slot *)((char *)frame - frame->routine->locals_size); }
static inline Slot *frame_operands(const Frame *frame) { return (Slot *)(frame + 1); }

static inline Position *position_of(const Frame *frame, const Insn *pc) {
    return &frame->routine->positions[pc - frame->routine->code];
}

/* A switch's cases. A tableswitch has no keys. */
typedef struct {
    int32_t lowest;
    uint32_t count;
    const int32_t *keys;
    const Insn *targets[]; /* the default comes last */
} SwitchTable;
