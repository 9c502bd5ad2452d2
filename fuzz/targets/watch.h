/* Lives in the checked build of the VM, and fills the feedback map from the classes of a case alone. */
#pragma once

#include <jni.h>
#include <stdbool.h>

#pragma GCC visibility push(default)

/* Call this before the VM starts. */
void watch_classes(bool (*is_case_class)(const char *name));

/* A case runs between these two. With `steps` its classes run in plain mode, where each instruction's operands and
 * outcome count too, and otherwise in fast mode. watch_end returns false if a collection has blurred the map. */
void watch_begin(JNIEnv *env, bool steps);
bool watch_end(void);

#pragma GCC visibility pop
