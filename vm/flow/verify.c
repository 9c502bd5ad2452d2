#include "vm/flow/verify.h"

#include "vm/flow/checking.h"
#include "vm/flow/failure.h"
#include "vm/flow/inference.h"

enum { FIRST_VERSION_WITH_STACK_MAPS = 50 };

/* On failure, sets `broken` to the rule that the method breaks. */
static bool verify_method(TypeTable *types, const ClassFile *file, const MethodInfo *method, FlowMode mode,
                          ClassError *error, VerifyRule *broken) {
    Arena arena = {0};
    Checking checking;
    Inference inference;
    Flow *flow = mode == FLOW_CHECKING ? &checking.flow : &inference.flow;
    bool valid = mode == FLOW_CHECKING ? checking_run(&checking, &arena, types, file, method, error)
                                       : inference_run(&inference, &arena, types, file, method, mode, error);
    if (types->exhausted) valid = flow_fail_at(flow, 0, VERIFY_too_complex, "the class names too many others");
    *broken = flow->broken;
    arena_free(&arena);
    return valid;
}

static bool verify_methods(TypeTable *types, const ClassFile *file, FlowMode mode, ClassError *error, VerifyRule *broken) {
    for (uint32_t i = 0; i < file->method_count; i++)
        if (file->methods[i].code && !verify_method(types, file, &file->methods[i], mode, error, broken)) return false;
    return true;
}

static bool verify_by_version(TypeTable *types, const ClassFile *file, ClassError *error) {
    VerifyRule broken = VERIFY_RULE_COUNT;
    if (file->major_version >= FIRST_VERSION_WITH_STACK_MAPS) {
        if (verify_methods(types, file, FLOW_CHECKING, error, &broken)) return true;
        if (file->major_version > FIRST_VERSION_WITH_STACK_MAPS || types->load_failed || !verify_rules[broken].fails_over)
            return false;
    }
    return verify_methods(types, file, FLOW_INFERRING, error, &broken);
}

bool verify_class(Hierarchy *hierarchy, ClassError *error) {
    Arena arena = {0};
    TypeTable types;
    vtypes_init(&types, &arena, hierarchy);
    bool valid = verify_by_version(&types, hierarchy->file_of(hierarchy, hierarchy->current), error);
    arena_free(&arena);
    return valid;
}
