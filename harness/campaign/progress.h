/* What a campaign says of its counts. */
#pragma once

#include "harness/campaign/tally.h"

/* `seconds_left` may be infinite. */
void progress_show(Tally *tally, double seconds, double seconds_left);

/* The closing lines for a run: its verdicts, and its blind spots. */
void progress_sum_up(const json_t *run);
