/* Appends instructions to a method's code. A `type` is the first letter of a field descriptor: Z, B, C and S count as
 * int except in arrays, and L and [ are references. Strings are borrowed. */
#pragma once

#include "fuzz/model/model.h"

typedef struct {
    Arena *arena;
    CodeModel *code;
} Builder;

/* Typed families of opcodes come in the order int, long, float, double, reference. */
int type_rank(char type);

/* The instruction that a function returns may be adjusted (its encoding, say) until the next is added. */
Insn *emit_insn(Builder *builder, Insn insn);
/* An instruction without operands. iload_0 and the like are taken too. */
Insn *emit(Builder *builder, Opcode opcode);
/* bipush, sipush or newarray. */
Insn *emit_value(Builder *builder, Opcode opcode, int32_t value);
/* Any instruction whose only operand is a constant: ldc, new, checkcast, getfield, invokedynamic and so on. */
Insn *emit_symbol(Builder *builder, Opcode opcode, const Symbol *symbol);

/* These push a constant with the shortest instruction. */
Insn *emit_int(Builder *builder, int32_t value);
/* A primitive of any type by its bits, or null for a reference. */
Insn *emit_bits(Builder *builder, char type, uint64_t bits);
/* The inverse: whether the instruction pushes a number, and then its type (I, J, F or D) and bits. */
bool insn_constant(const Insn *insn, char *type, uint64_t *bits);
Insn *emit_string(Builder *builder, const char *text);
/* ldc or ldc2_w, as the constant needs. */
Insn *emit_ldc(Builder *builder, const Symbol *constant);

/* A load, a store or ret. */
Insn *emit_local(Builder *builder, Opcode opcode, uint16_t local);
Insn *emit_load(Builder *builder, char type, uint16_t local);
Insn *emit_store(Builder *builder, char type, uint16_t local);
Insn *emit_iinc(Builder *builder, uint16_t local, int16_t increment);
Insn *emit_array_load(Builder *builder, char type);
Insn *emit_array_store(Builder *builder, char type);
Insn *emit_dup(Builder *builder, char type);
Insn *emit_pop(Builder *builder, char type);
Insn *emit_return(Builder *builder, char type); /* V too */
/* Turns the number on top of the stack into one of another type, where the two differ. */
void emit_conversion(Builder *builder, char from, char to);

/* new, anewarray, checkcast or instanceof. */
Insn *emit_class(Builder *builder, Opcode opcode, const char *name);
/* newarray or anewarray, for elements with this field descriptor. */
Insn *emit_new_array(Builder *builder, const char *element);
Insn *emit_multianewarray(Builder *builder, const char *descriptor, uint8_t dimensions);
/* A field access or a call. Only invokeinterface gets an InterfaceMethodref; use emit_symbol for other pairings. */
Insn *emit_member(Builder *builder, Opcode opcode, const char *owner, const char *name, const char *descriptor);
/* Pushes an object made by the constructor without parameters. */
void emit_plain_new(Builder *builder, const char *class_name);

Label new_label(Builder *builder);
void bind_label(Builder *builder, Label label);
/* A new label, bound here. */
Label label_here(Builder *builder);
/* A conditional branch, goto or jsr. */
Insn *emit_jump(Builder *builder, Opcode opcode, Label target);
/* tableswitch or lookupswitch. The cases are copied. */
Insn *emit_switch(Builder *builder, Opcode opcode, Label default_target, const SwitchCase *cases, uint32_t count);

/* Appends a row to the exception table. */
void add_handler(Builder *builder, Label start, Label end, Label handler, const char *catch_type);
/* The next instruction starts this source line. */
void mark_line(Builder *builder, uint16_t line);
