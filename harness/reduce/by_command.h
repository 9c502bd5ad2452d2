/* `jvmdiff reduce --test`: reduces a case under a user's command, and keeps the best one so far in OUT/min. */
#pragma once

#include "harness/compare/panel.h"

/* `jvms` gives the jobs and the timeout. A JVM that it names runs the case with probes, to suggest candidates. */
bool reduce_by_command(const char *path, const char *command, double seconds, const PanelOptions *jvms, const char *out,
                       GError **error);
