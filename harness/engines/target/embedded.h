/* The checked VM, inside this process, with the runner's class loader. */
#pragma once

#include "oracle/drive/plan.h"

#include <jni.h>

/* Starts the VM on the first call. Failure is fatal. */
JNIEnv *embedded_vm(void);

/* Loads the classes and calls the static methods of a plan at DEPTH_QUICK, and observes nothing. It goes through JNI,
 * as writing and linking a driver would take a fifth of the time. */
void embedded_run(const Case *classes, const Plan *plan);
