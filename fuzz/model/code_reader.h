/* Reads a Code attribute (JVMS 4.7.3). */
#pragma once

#include "fuzz/model/model.h"
#include "fuzz/model/pool_reader.h"

/* An instruction that has no model becomes raw bytes, and a table that has none stays a plain attribute. Returns NULL
 * if the exception table or an attribute's name leads nowhere. */
CodeModel *read_code(PoolReader *reader, Arena *scratch, const char *class_name, const MemberModel *method,
                     const Part *part);
