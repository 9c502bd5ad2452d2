/* Reads an InnerClasses attribute (JVMS 4.7.6). */
#pragma once

#include "vm/classfile/parser.h"

/* As on HotSpot, a table that describes a class in two ways, or whose outer classes form a cycle, is dropped
 * unannounced from version 49 on. */
bool parse_inner_classes(Parser *parser, Reader body);
