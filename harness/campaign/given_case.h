/* Compares a case that the user named. */
#pragma once

#include "harness/campaign/campaign.h"

enum { CASE_TIMEOUT_SECONDS = 10, DEFAULT_PROBES = 500 };

/* Prints the verdict. Unless `most_probes` is 0, a case that shows no fault goes on to boundary probes of its limits,
 * for as long as one case may take. Returns false if the case cannot be read. */
bool compare_given_case(Campaign *campaign, Bench *bench, const char *path, uint64_t most_probes, GError **error);
