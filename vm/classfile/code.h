/* Reads a Code attribute (JVMS 4.7.3). Its instructions and stack map are the verifier's to check. */
#pragma once

#include "vm/classfile/parser.h"

/* Sets `method->code`. The method's argument_slots must be known. */
bool parse_code(Parser *parser, Reader body, MethodInfo *method);
