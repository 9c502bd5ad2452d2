/* How long a fuzzer's case gets at first. A fault that hangs every tenth case would leave no time for any other, so
 * once there is one, a case gets only a few times what the slowest has needed. Any thread may call these. */
#pragma once

#include "harness/compare/bench.h"

/* Starts zeroed. */
typedef struct {
    GMutex lock;
    bool hangs;
    double slowest;
} Pace;

void pace_note(Pace *pace, const Comparison *comparison);
/* A case that did not end has led to a finding. */
void pace_note_hang(Pace *pace);

double pace_timeout(Pace *pace, double full_timeout);
