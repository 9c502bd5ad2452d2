#include "fuzz/limit_variants.h"

#include "fuzz/model/outline.h"
#include "fuzz/model/output.h"
#include "vm/flow/limits.h"

const LimitChange limit_changes[LIMIT_CHANGE_COUNT] = {
    {"max_stack-exact", LIMIT_STACK, BASE_NEEDED, 0, 30},
    {"max_stack-one-less", LIMIT_STACK, BASE_NEEDED, -1, 100},
    {"max_stack-one-more", LIMIT_STACK, BASE_NEEDED, 1, 30},
    {"max_stack-0", LIMIT_STACK, BASE_ZERO, 0, 15},
    {"max_stack-65535", LIMIT_STACK, BASE_ZERO, UINT16_MAX, 10},
    {"max_locals-exact", LIMIT_LOCALS, BASE_NEEDED, 0, 30},
    {"max_locals-one-less", LIMIT_LOCALS, BASE_NEEDED, -1, 100},
    {"max_locals-one-more", LIMIT_LOCALS, BASE_NEEDED, 1, 30},
    {"max_locals-0", LIMIT_LOCALS, BASE_ZERO, 0, 15},
    {"max_locals-below-arguments", LIMIT_LOCALS, BASE_ARGUMENTS, -1, 20},
    {"max_locals-65535", LIMIT_LOCALS, BASE_ZERO, UINT16_MAX, 3},
};

int32_t limit_changed(const LimitChange *change, int32_t needed, int32_t argument_slots) {
    return change->offset + (change->base == BASE_NEEDED      ? needed
                             : change->base == BASE_ARGUMENTS ? argument_slots
                                                              : 0);
}

typedef struct {
    Case variant; /* changed in place, two bytes at a time */
    LimitProbeVisitor *visit;
    void *context;
} Prober;

static bool visit_method(Prober *prober, LimitProbe probe, const MethodInfo *method, const FrameLimits *needs) {
    /* The parsed code lies in the variant's own bytes. Before it stand max_stack, max_locals and its length. */
    uint8_t *limits = (uint8_t *)method->code->code.data - CODE_HEADER_SIZE;
    int32_t values[LIMIT_CHANGE_COUNT];
    for (int i = 0; i < LIMIT_CHANGE_COUNT; i++) {
        const LimitChange *change = &limit_changes[i];
        uint8_t *field = limits + 2 * (size_t)change->limit;
        uint16_t declared = read_u2(field);
        values[i] = limit_changed(change, (int32_t)(change->limit == LIMIT_STACK ? needs->stack : needs->locals).needed,
                                  method->argument_slots);
        bool wanted = values[i] >= 0 && values[i] <= UINT16_MAX && values[i] != declared;
        for (int earlier = 0; earlier < i; earlier++)
            wanted &= limit_changes[earlier].limit != change->limit || values[earlier] != values[i];
        if (!wanted) continue;
        probe.name = change->name;
        probe.value = (uint16_t)values[i];
        store_u2(field, probe.value);
        bool goes_on = prober->visit(&probe, prober->context);
        store_u2(field, declared);
        if (!goes_on) return false;
    }
    return true;
}

static bool visit_class(Prober *prober, const CaseClass *entry) {
    Arena arena = {0};
    ClassError ignored;
    const ClassFile *file = classfile_parse(&arena, entry->bytes, 0, &ignored);
    bool goes_on = true;
    for (size_t i = 0; file && goes_on && i < file->method_count; i++) {
        const MethodInfo *method = &file->methods[i];
        FrameLimits needs;
        if (!method->code || !flow_limits(file, method, &needs, &ignored)) continue;
        LimitProbe probe = {.class_name = entry->name,
                            .method_name = method->name,
                            .descriptor = method->descriptor,
                            .variant = &prober->variant};
        goes_on = visit_method(prober, probe, method, &needs);
    }
    arena_free(&arena);
    return goes_on;
}

void limit_probes_visit(const Case *test_case, LimitProbeVisitor *visit, void *context) {
    Prober prober = {case_copy(test_case), visit, context};
    VEC_FOREACH (entry, prober.variant.classes)
        if (!visit_class(&prober, entry)) break;
    case_free(&prober.variant);
}
