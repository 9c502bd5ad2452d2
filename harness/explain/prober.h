/* Copies one method's code with probes in it: what the kinds of probe share. */
#pragma once

#include "fuzz/model/builder.h"
#include "fuzz/model/types.h"
#include "harness/explain/probes.h"

typedef struct {
    Builder builder;
    ProbedCase *out;
    const CodeModel *original;
    const CodeTypes *types;
    const uint8_t *arrivals;
    Site site;
    uint32_t spare;            /* the first local that probes may use */
    uint32_t spare_references; /* so many of those may hold one */
    int32_t setting;           /* of the kind of probe */
    VEC(Label) exits;          /* where a method goes that has run out of fuel */
    const char *method_name;
} Prober;

static inline const Insn *current_insn(const Prober *self) { return &self->original->insns.items[self->site.insn]; }
static inline const InsnTypes *current_types(const Prober *self) { return &self->types->before[self->site.insn]; }
/* The real instruction before it in the list, or NULL. */
const Insn *previous_insn(const Prober *self);

/* Makes the current instruction a site, and returns the number that its probes report. */
int32_t number_site(Prober *self);

/* Pops a value into the spare local at `offset`. */
void store_spare(Prober *self, char type, uint32_t offset);
/* Comes before each label and jump. A stack map frame would otherwise have the classes of what the probes have passed,
 * and a JVM that gave a wrong object would refuse the method where it should show that object. */
void forget_spares(Prober *self);
/* Copies the current instruction. */
void emit_current(Prober *self);

/* These call methods of Probe.java. */
void call_probe(Prober *self, const char *name, const char *descriptor);
void end_line(Prober *self, const char *name, int32_t number);
/* Passes the values in the top `slots` of the stack, as far down as a method can take them, and leaves a copy in the
 * spare locals, deepest first. They go through locals because dup and swap may be what is at fault. */
void pass_stack(Prober *self, const InsnTypes *types, uint32_t slots);
/* Emits the current instruction between probes of its inputs and its outputs. */
void probe_around(Prober *self, int32_t number, const char *before_name, const char *after_name);

/* computations.c: PROBE_COMPUTATIONS. The first comes before the method's code. */
void begin_computations(Prober *self);
bool probe_computation(Prober *self);

/* shuffles.c. The first runs the current shuffle on numbers, between probes, and then on its own inputs. The second is
 * PROBE_SHUFFLES. */
void probe_on_stand_ins(Prober *self, int32_t number, const char *before_name, const char *after_name);
bool probe_shuffle(Prober *self);
