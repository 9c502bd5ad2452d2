/* The part of a trace that goes into a finding. */
#pragma once

#include "oracle/drive/trial.h"
#include "oracle/process/workspace.h"

/* The trace, as text, of the call that gives `line` of the trial's observation; or where that is no call, of the whole
 * run. A long one loses its middle. Returns NULL if no instruction runs. The caller frees the text. */
char *trace_excerpt(Workspace *workspace, const Trial *trial, size_t line);
