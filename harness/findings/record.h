/* A finding as it is stored. docs/reference.md describes finding.json. */
#pragma once

#include "harness/findings/minimize.h"
#include "harness/findings/specimen.h"
#include "oracle/load/load.h"

/* Asks the other subjects for their view of the reduced case, and files the finding. Returns its record, or NULL on
 * failure. */
json_t *record_file(const char *out, const char *run, const Specimen *specimen, const Reduction *reduction,
                    const char *signature, GError **error);

bool record_add_symptom(const char *out, const char *id, const char *symptom, GError **error);

/* Reads a stored finding's reduced case, and returns in `trial` how to run it. */
bool record_load(const char *out, const json_t *record, LoadedCase *loaded, Trial *trial, GError **error);

/* The name, within the record, of the preset that was its "oracle" or "subject". Returns NULL on failure: a stored
 * command line is never run, as the folder may have come from anywhere, and no other JVM can stand in for it. */
char *record_preset(const json_t *record, const char *side, GError **error);
