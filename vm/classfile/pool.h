/* Reads and checks the constant pool (JVMS 4.4). */
#pragma once

#include "vm/classfile/parser.h"

/* A pool with a Module or Package constant is left unchecked, and noted in the parser: which error it gets depends on
 * the class's flags. */
bool parse_pool(Parser *parser, Reader *reader);
