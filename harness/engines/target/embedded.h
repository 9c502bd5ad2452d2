/* The checked VM, inside this process, with the runner's loader and driver. */
#pragma once

#include "fuzz/model/case.h"

#include <jni.h>

/* Starts the VM on the first call. Failure is fatal. */
JNIEnv *embedded_vm(void);

/* Does what jvmdiff.Runner does with a request, but observes nothing. `drivers` starts with the one to run. */
void embedded_run(const Case *classes, const Case *drivers);
