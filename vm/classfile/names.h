/* Checks names and descriptors (JVMS 4.2 and 4.3). Each takes the indexes of Utf8 constants. */
#pragma once

#include "vm/classfile/parser.h"

bool check_class_name(Parser *parser, uint16_t name);
bool check_field_name(Parser *parser, uint16_t name);
bool check_field_descriptor(Parser *parser, uint16_t descriptor);

/* Afterwards the descriptor's TextFacts describe it, unless the class is trusted. */
bool check_method_descriptor(Parser *parser, uint16_t descriptor);

/* The name, the descriptor, and what <init> and <clinit> ask of their descriptors. */
bool check_method_signature(Parser *parser, uint16_t name, uint16_t descriptor);

static inline bool check_field_signature(Parser *parser, uint16_t name, uint16_t descriptor) {
    return check_field_name(parser, name) && check_field_descriptor(parser, descriptor);
}
