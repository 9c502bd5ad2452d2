/* What a class writer needs to finish a method: its limits, its stack map frames, and the types at any instruction. */
#pragma once

#include "vm/flow/hierarchy.h"

/* The tags of verification_type_info (JVMS 4.7.4), and one for the code that cannot have a stack map. */
typedef enum {
    ITEM_Top,
    ITEM_Integer,
    ITEM_Float,
    ITEM_Double,
    ITEM_Long,
    ITEM_Null,
    ITEM_UninitializedThis,
    ITEM_Object,
    ITEM_Uninitialized,
    ITEM_ReturnAddress,
} ItemTag;

typedef struct {
    ItemTag tag;
    uint16_t offset;  /* of the `new` for ITEM_Uninitialized, of the subroutine for ITEM_ReturnAddress */
    const char *name; /* for ITEM_Object, as a Class entry spells it: java/lang/String or [I */
} FrameItem;

/* The types before an instruction, an item for each slot. A long or double is followed by an ITEM_Top, which a
 * StackMapTable leaves out. The locals end with the last usable one. */
typedef struct {
    uint32_t offset;
    uint32_t local_count, stack_count;
    const FrameItem *locals, *stack;
} TypeFrame;

typedef struct {
    uint32_t start, end;
} CodeRange;

typedef struct Inference Inference;

typedef struct {
    uint32_t max_stack;  /* what reachable code needs */
    uint32_t max_locals; /* what the arguments and all instructions need, reachable or not */
    TypeFrame entry;     /* the implicit first frame, which the first stack map frame is a change from */
    /* By offset, the reachable branch targets and handlers: every place that needs a frame, if no code is dead. */
    const TypeFrame *frames;
    uint32_t frame_count;
    /* By offset, the longest runs of instructions that nothing reaches. Type checking looks at them too, so for version
     * 50 and later the writer must remove them, or overwrite each with `nop ... athrow`, give it a frame with no locals
     * and a Throwable on the stack, and cut it out of the handlers' ranges. The instruction after a run has a frame. */
    const CodeRange *dead;
    uint32_t dead_count;
    bool has_subroutines; /* then no StackMapTable can describe the method */
    Inference *inference;
} MethodFrames;

/* Infers the types in a method of `hierarchy->current`, whatever limits and stack map it declares. Results live in
 * `arena`.
 *
 * Code that breaks a rule gets frames too wherever that makes sense, so that a JVM rejects it for the rule that it
 * breaks: operands are not checked against what their instructions want, and stack slots that paths disagree on become
 * ITEM_Top. Returns false and fills `error` only if there is no telling: an instruction that does not decode or has the
 * wrong kind of constant, a branch into an instruction, a stack that underflows or whose depth depends on the path.
 *
 * Only `current`, `load`, `file_of` and `super_of` of the hierarchy are used, and only where two different classes
 * meet. They merge to their closest common superclass; an interface, or a class that does not load, merges to Object.
 */
bool flow_frames(Arena *arena, Hierarchy *hierarchy, const MethodInfo *method, MethodFrames *frames, ClassError *error);

/* The types before the instruction at `offset`, in the arena of `frames`. Returns false if none starts there, or it is
 * dead. Asking for offsets in rising order costs one step each. The frame has no other local than this one, so that the
 * cost does not grow with max_locals. */
bool frames_operands_at(const MethodFrames *frames, uint32_t offset, uint32_t local, TypeFrame *frame);
