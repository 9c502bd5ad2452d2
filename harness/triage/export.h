/* Takes a finding out of its folder, as text. Both refuse a `target` that holds anything already. */
#pragma once

#include "harness/compare/panel.h"
#include "harness/store/json.h"

/* Writes report.md, and a jtreg test that expects what the panel's oracle does. */
bool export_finding(const Panel *panel, const char *out, const json_t *record, const char *target, GError **error);

/* Writes the reduced case as a case of the conformance suite, but for its expectation. */
bool promote_finding(const Panel *panel, const char *out, const json_t *record, const char *target, GError **error);
