/* Tells a case that ran from one that a JVM turned down. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/run/outcome.h"

/* What JVMs that give this outcome do, such as "refuse it with VerifyError", or NULL if they just run the case. The
 * text lives for ever. */
const char *refusal_in(const Trial *trial, const Outcome *outcome);
