/* Tells what a conformance run found: on standard output, and in the files of docs/conformance.md. */
#pragma once

#include "harness/conform/grade.h"

void publish_to_console(const Conformance *conformance);
bool publish_to_folder(const Conformance *conformance, const char *folder, GError **error);

/* Prints the selected cases' names, or a JSON object for each that also names its expectation's file. */
void publish_list(const Suite *suite, bool as_json);
