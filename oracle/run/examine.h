/* Finds out, before any case, whether a JVM can be tested and how. */
#pragma once

#include "oracle/process/workspace.h"
#include "oracle/run/jvm.h"

/* Has the runner report a known case. A JVM that gets it wrong is marked as isolated, and one that cannot run a driver
 * even in a process of its own fails. This first start is outside the sandbox, as it runs nothing but our own classes,
 * so that a wrapper script can set itself up. */
bool examine_jvm(Jvm *jvm, Workspace *workspace, const char *support, double timeout, GError **error);

/* Tells a JVM that a case brings down from one that has stopped working. Returns NULL if it still runs the known case
 * in a process of its own, and otherwise a message for the caller to free. */
char *examine_again(const Jvm *jvm, Workspace *workspace);
