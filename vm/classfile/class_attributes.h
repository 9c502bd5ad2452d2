/* Reads the attributes of the class itself (JVMS 4.7). */
#pragma once

#include "vm/classfile/parser.h"

bool parse_class_attributes(Parser *parser, Reader *reader);
