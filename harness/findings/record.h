/* A finding as it is stored. docs/reference.md describes finding.json. */
#pragma once

#include "harness/findings/minimize.h"
#include "harness/findings/specimen.h"
#include "oracle/load/load.h"

/* Asks the other subjects for their view of the reduced case, and files the finding. Returns its record, or NULL on
 * failure. */
json_t *record_file(const char *out, const char *run, const Specimen *specimen, const Reduction *reduction,
                    const char *signature, GError **error);

/* Reads a stored finding's reduced case, and returns in `trial` how to run it. */
bool record_load(const char *out, const json_t *record, LoadedCase *loaded, Trial *trial, GError **error);
