/* Checks access flags (JVMS 4.1, 4.5 and 4.6). Each check turns the flags as written into the flags as the JVM takes
 * them, without the bits that have no meaning. */
#pragma once

#include "vm/classfile/parser.h"

/* For the class itself, and for an entry of InnerClasses if `is_inner`. */
bool check_class_flags(Parser *parser, uint16_t *access, bool is_inner);
bool check_field_flags(Parser *parser, FieldInfo *field);
bool check_method_flags(Parser *parser, MethodInfo *method);
