/* Checks a method's line and local variable tables (JVMS 4.7.12 to 4.7.14). classfile.h has the look-ups in them. */
#pragma once

#include "vm/classfile/parser.h"

bool check_debug_tables(Parser *parser, const Code *code);
