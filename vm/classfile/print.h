/* The disassembler. It takes any parsed class, verified or not, and writes UTF-8 that is safe on a terminal. Use
 * open_memstream to get a string. */
#pragma once

#include "vm/classfile/classfile.h"
#include "vm/classfile/opcodes.h"

#include <stdio.h>

/* Writes modified UTF-8, or any other bytes. A backslash, a control or invisible character and a surrogate are escaped
 * as in Java. */
void print_text(FILE *out, const char *text);
/* The same, as a string literal. */
void print_quoted(FILE *out, const char *text);

/* These write the fewest digits that read back exactly: 1.5f, -0.0d, Infinityd. A NaN with an unusual payload shows its
 * bits. */
void print_float(FILE *out, uint32_t bits);
void print_double(FILE *out, uint64_t bits);

/* Writes what a constant stands for, such as `java/lang/Math.abs:(I)I` or `"text"`. Any index will do. */
void print_constant(FILE *out, const ClassFile *file, uint16_t index);

/* Writes the mnemonic and the operands on one line, without the offset and without a newline. */
void print_instruction(FILE *out, const ClassFile *file, const Instruction *instruction);

/* These write whole lines. */
void print_method(FILE *out, const ClassFile *file, const MethodInfo *method);
void print_class(FILE *out, const ClassFile *file);
