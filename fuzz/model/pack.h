/* A case as one run of bytes, which is what a fuzzing engine works on. It is the four bytes "JVD" and 1, the format's
 * version, and then for each class a u2 length and its name, and a u4 length and its file. Numbers are big-endian. */
#pragma once

#include "fuzz/model/case.h"
#include "fuzz/model/output.h"

#include <stdbool.h>

#define PACKED_CASE_EXTENSION ".case"

void case_pack(const Case *test_case, Output *out);

/* Appends the classes to `out`. Returns false unless the bytes are a packed case of at least one class, and no more. */
bool case_unpack(Bytes bytes, Case *out);
