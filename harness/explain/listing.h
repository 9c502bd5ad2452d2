/* What is in a case's class files, as far as they can be read. */
#pragma once

#include "fuzz/model/case.h"

size_t instruction_count(const Case *classes);

/* These return text for the caller to free. */

/* A few of the opcodes that do more than move values about, in a line. */
char *telling_opcodes(const Case *classes);
/* The disassembly, cut at a length that a page can show. A class that does not parse is given in hexadecimal. */
char *case_listing(const Case *classes);
