/* Tells one fault from another. */
#pragma once

#include "harness/explain/probe_runner.h"
#include "harness/findings/suspect.h"

#include <jansson.h>

typedef struct {
    Judgement judgement; /* milder than the suspect's, where the diverging instruction shows a permitted choice */
    char *key;           /* equal for cases that show the same fault in the same way, however small they are */
    bool names_cause;    /* the key names an instruction, a rule or a place, and not just the symptom */
    char *symptom;
    json_t *divergence; /* from explain_difference, or NULL */
    double seconds;     /* that it took to make */
} Diagnosis;

/* Where a difference shows with less of the case being run, replaces the suspect by that trial. */
void suspect_narrow(Suspect *suspect);

/* The suspect's verdict has to be a fault. */
Diagnosis diagnose(const Suspect *suspect);
/* A wrong value can keep a loop from ending, and each look at a hang costs a timeout. Where a copy of the case whose
 * loops are cut short shows such a value, makes that the suspect, fills `diagnosis` and returns true. The copy is left
 * in `fuelled`, for the caller to free either way. */
bool diagnose_with_fuel(Suspect *suspect, Case *fuelled, Diagnosis *diagnosis);
void diagnosis_clear(Diagnosis *diagnosis);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diagnosis, diagnosis_clear)

/* The signature of a reduced suspect, for the caller to free. It has no name of a JVM or of a case in it. */
char *diagnosis_signature(Diagnosis *diagnosis, const Suspect *suspect);

/* Runs probed variants of the suspect's case, for as long as the suspect lives. */
ProbeRunner suspect_prober(const Suspect *suspect);
