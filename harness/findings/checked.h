/* The builds of our VM that have sanitizers. Without them a memory fault shows late, as a bare signal or a wrong value,
 * or not at all. Taking it here gives it one signature, whichever engine met it. Any thread may call these. */
#pragma once

#include "harness/findings/suspect.h"

typedef struct CheckedVms CheckedVms;

/* Starts no JVM until one is needed. One that is not built or does not start is then left out. */
CheckedVms *checked_vms_new(Panel *panel);
void checked_vms_free(CheckedVms *self);

/* Whether the trial crashes in fast mode. This needs no oracle. */
bool checked_vms_crash(CheckedVms *self, Bench *bench, const Trial *trial);

/* If the suspect's trial crashes a checked VM, in either mode, makes that the suspect and returns true. */
bool checked_vms_take(CheckedVms *self, Suspect *suspect);
