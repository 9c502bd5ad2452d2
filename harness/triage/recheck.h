/* Runs stored findings on today's JVMs. */
#pragma once

#include "harness/compare/panel.h"
#include "harness/store/json.h"

/* Prints a line for each record. A JVM that the options do not name is the finding's own preset. Returns
 * STATUS_DIFFERENCE if a finding whose "known" is null still shows. */
Status recheck_findings(const char *out, const json_t *records, const PanelOptions *options, GError **error);
