/* Class files as asmtools source that can be edited and assembled again. */
#pragma once

#include "fuzz/model/case.h"
#include "oracle/process/workspace.h"

/* Adds to `sources` a file for each class, under its path. The bytes are the truth, and asmtools loses NaN payloads and
 * repairs some malformed files. So each text is assembled again, and a class gets the first of .jasm, .jcod, and .jcod
 * that spells out its bytes, from which it comes back as it was. */
bool classes_to_source(Workspace *workspace, const Case *classes, Case *sources, GError **error);
