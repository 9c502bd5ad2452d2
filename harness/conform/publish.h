/* Tells what a conformance run found: on standard output, and in the files of docs/conformance.md. */
#pragma once

#include "harness/conform/grade.h"

void publish_to_console(const Conformance *conformance);
bool publish_to_folder(const Conformance *conformance, const char *folder, GError **error);
