/* What is in a case's class files, as far as they can be read. */
#pragma once

#include "fuzz/model/case.h"
#include "vm/classfile/opcodes.h"

/* Adds to the counts, by general form. */
void count_opcodes(const Case *classes, size_t counts[OPCODE_COUNT]);
size_t instruction_count(const Case *classes);

/* These return text for the caller to free. */

/* A few of the counted opcodes that do more than move values about, in a line. */
char *telling_opcodes(const size_t counts[OPCODE_COUNT]);
/* The disassembly, cut at a length that a page can show. A class that does not parse is given in hexadecimal. */
char *case_listing(const Case *classes);
