#include "harness/explain/elimination.h"

#include "fuzz/model/reader.h"
#include "harness/explain/probes.h"

#include <glib.h>

typedef struct {
    const Case *test_case;
    CaseModel model;
    const ProbeRunner *runner;
    const char *expected;
} Elimination;

static int32_t shuffles_in(const CaseModel *model) {
    int32_t shuffles = 0;
    VEC_FOREACH (klass, model->classes)
        VEC_FOREACH (method, (*klass)->methods)
            for (size_t i = 0; (*method)->code && i < (*method)->code->insns.count; i++) {
                Opcode opcode = (*method)->code->insns.items[i].opcode;
                if (opcode_is_shuffle(opcode)) shuffles |= shuffle_bit(opcode);
            }
    return shuffles;
}

static bool accepts_without(const Elimination *self, int32_t shuffles) {
    ProbedCase probed = probes_insert(&self->model, self->test_case, PROBE_SHUFFLES, shuffles);
    g_autofree char *text = self->runner->run(self->runner->user, &probed.classes, SIDE_SUBJECT);
    probed_case_free(&probed);
    return g_strcmp0(text, self->expected) == 0;
}

static const char *eliminate(const Elimination *self) {
    int32_t present = shuffles_in(&self->model);
    /* Writing a method anew, with other limits and frames, may be all that it takes. */
    if (!present || !accepts_without(self, present) || accepts_without(self, 0)) return NULL;
    /* The commonest come first in the table, and are the least likely to be at fault. */
    for (Opcode opcode = OP_swap; opcode >= OP_pop; opcode--) {
        int32_t bit = shuffle_bit(opcode);
        if (present == bit || (present & bit && accepts_without(self, bit))) return opcode_table[opcode].name;
    }
    return NULL;
}

const char *refused_shuffle(const Case *test_case, const ProbeRunner *runner, const char *expected) {
    Arena arena = {0};
    const char *name = eliminate(&(Elimination){test_case, model_read(&arena, test_case), runner, expected});
    arena_free(&arena);
    return name;
}
