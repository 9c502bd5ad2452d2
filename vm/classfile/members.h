/* Reads fields, methods and record components (JVMS 4.5, 4.6 and 4.7.30), each table from its count on. */
#pragma once

#include "vm/classfile/parser.h"

bool parse_fields(Parser *parser, Reader *reader);
bool parse_methods(Parser *parser, Reader *reader);
bool parse_record_components(Parser *parser, Reader *reader);
