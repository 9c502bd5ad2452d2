#include "vm/flow/verify.h"

#include "vm/flow/checking.h"
#include "vm/flow/failure.h"
#include "vm/flow/inference.h"

enum { WORK_PER_BYTE = 256, LARGEST_KEPT_SCRATCH = 8000 };

typedef enum {
    VALID,
    INVALID,
    WORTH_INFERRING, /* invalid, unless version 50 passes type inference */
    UNLINKABLE,      /* invalid, but HotSpot finds out only once all methods are verified */
} Verdict;

static Verdict judge(Flow *flow, bool passed) {
    if (flow->types->exhausted) passed = flow_fail_at(flow, 0, VERIFY_too_complex, "the class names too many others");
    if (!flow_spend(flow, 0)) passed = false;
    if (flow->types->load_failed) return INVALID;
    if (!passed) return verify_rules[flow->broken].fails_over ? WORTH_INFERRING : INVALID;
    if (!(flow->marks[flow->code->code.length] & MARK_TARGET)) return VALID;
    flow_fail_at(flow, (uint32_t)flow->code->code.length, VERIFY_subroutine_at_end, "a jsr would return here");
    return UNLINKABLE;
}

static Verdict verify_method(Arena *scratch, TypeTable *types, const ClassFile *file, const MethodInfo *method,
                             FlowMode mode, ClassError *error) {
    types->work_allowed += WORK_PER_BYTE * method->code->code.length;
    Checking checking;
    Inference inference;
    Flow *flow = mode == FLOW_CHECKING ? &checking.flow : &inference.flow;
    bool valid = mode == FLOW_CHECKING ? checking_run(&checking, scratch, types, file, method, error)
                                       : inference_run(&inference, scratch, types, file, method, mode, error);
    Verdict verdict = judge(flow, valid);
    types->work_allowed -= flow->work < types->work_allowed ? flow->work : types->work_allowed;
    if (scratch->size > LARGEST_KEPT_SCRATCH) arena_free(scratch);
    return verdict;
}

static Verdict verify_methods(Hierarchy *hierarchy, const ClassFile *file, FlowMode mode, ClassError *error) {
    Arena arena = {0}, scratch = {0};
    TypeTable types;
    vtypes_init(&types, &arena, hierarchy, file->constant_count);
    if (mode == FLOW_INFERRING) vtypes_confirm_superclasses(&types);
    Verdict verdict = types.load_failed ? INVALID : VALID;
    for (uint32_t i = 0; i < file->method_count && (verdict == VALID || verdict == UNLINKABLE); i++) {
        Verdict next =
            file->methods[i].code ? verify_method(&scratch, &types, file, &file->methods[i], mode, error) : VALID;
        if (next != VALID) verdict = next;
    }
    if (types.load_failed) error->exception = NULL;
    arena_free(&arena);
    arena_free(&scratch);
    return verdict;
}

bool verify_one_method(Hierarchy *hierarchy, uint32_t index, FlowMode mode, ClassError *error) {
    ClassFile part = *hierarchy->file_of(hierarchy, hierarchy->current);
    part.methods += index;
    part.method_count = 1;
    return verify_methods(hierarchy, &part, mode, error) == VALID;
}

bool verify_class(Hierarchy *hierarchy, ClassError *error) {
    const ClassFile *file = hierarchy->file_of(hierarchy, hierarchy->current);
    if (file->major_version >= FAILOVER_VERSION) {
        Verdict verdict = verify_methods(hierarchy, file, FLOW_CHECKING, error);
        if (verdict != WORTH_INFERRING || file->major_version > FAILOVER_VERSION) return verdict == VALID;
    }
    return verify_methods(hierarchy, file, FLOW_INFERRING, error) == VALID;
}
