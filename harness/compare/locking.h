/* Structured locking (JVMS 2.11.10). */
#pragma once

#include "harness/compare/scope.h"

/* Whether a JVM that enforces it may throw in the scope, because a method ends with a monitor that it entered still
 * held, or with its own released. `thrower` is CLASS.METHOD as a stack trace has it, or NULL if that is not known. */
bool may_throw_for_imbalance(const Scope *scope, const char *thrower);
