/* The one path from a suspect to a finding: narrow, diagnose, bucket, confirm, reduce, file. Every suspect is
 * diagnosed, so a frequent fault hides no other, but only the first of each cause takes the costly steps. Any thread
 * may call it. */
#pragma once

#include "harness/findings/minimize.h"
#include "harness/findings/specimen.h"

typedef struct Intake Intake;

typedef struct {
    const char *out;
    const char *run;     /* the command, as a finding is to give it */
    const json_t *known; /* as known_read gives it */
    MinimizeOptions minimize;
    bool exhaustive; /* suspects whose cause has no name are all reduced, and not just now and then */
    double deadline; /* of the run, by clock_seconds; may be infinite */
} IntakeOptions;

Intake *intake_new(const IntakeOptions *options);
void intake_free(Intake *intake);

/* Takes over the suspect. Returns its final judgement, which names a finding if it is a fault. */
Judgement intake_submit(Intake *intake, const Specimen *specimen, Suspect *suspect, GError **error);
/* The same for a crash that no JVM of the run shows again. */
Judgement intake_keep(Intake *intake, const Specimen *specimen, Suspect *suspect, GError **error);
