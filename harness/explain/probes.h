/* Inserts probes into a case: calls of jvmdiff.Probe, whose lines record.h reads. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/model.h"
#include "vm/flow/effect.h"

typedef enum {
    PROBE_EVERYTHING,   /* each instruction's inputs and outputs, and each handler's exception, up to a limit */
    PROBE_COMPUTATIONS, /* those that follow from the inputs alone, once for each distinct input */
    PROBE_COVERAGE,     /* the first arrival at each basic block, and after each call */
    PROBE_FUEL,         /* after `setting` turns of loops and calls, every further one throws */
    PROBE_SHUFFLES,     /* none; the shuffles whose bits are in `setting` become moves through locals */
    PROBE_CUT,          /* none; a call that does nothing comes before the site whose index is `setting` */
} ProbeKind;

static inline int32_t shuffle_bit(Opcode opcode) { return 1 << (opcode - OP_pop); }

/* An instruction of the model that was probed. */
typedef struct {
    uint32_t klass, method, insn;
} Site;

/* A probe's number is its site's index plus this, which keeps it clear of the instructions for small constants. */
enum { FIRST_SITE_NUMBER = 1000 };

/* A zeroed ProbedCase is empty. */
typedef struct {
    Case classes;
    VEC(Site) sites;
} ProbedCase;

/* `model` has the classes of `original`, in the same order. A method with no types, or too long to take the probes, is
 * left as it is. */
ProbedCase probes_insert(const CaseModel *model, const Case *original, ProbeKind kind, int32_t setting);
void probed_case_free(ProbedCase *probed);

static inline MemberModel *site_method(const CaseModel *model, Site site) {
    return model->classes.items[site.klass]->methods.items[site.method];
}

static inline const Insn *site_insn(const CaseModel *model, Site site) {
    return &site_method(model, site)->code->insns.items[site.insn];
}

static inline bool insn_loads_element(const Insn *insn) {
    return insn->opcode >= OP_iaload && insn->opcode <= OP_saload;
}

static inline bool insn_stores_element(const Insn *insn) {
    return insn->opcode >= OP_iastore && insn->opcode <= OP_sastore;
}
