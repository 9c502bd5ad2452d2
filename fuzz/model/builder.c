#include "fuzz/model/builder.h"

#include "vm/classfile/descriptor.h"

int type_rank(char type) {
    switch (type) {
    case 'J': return 1;
    case 'F': return 2;
    case 'D': return 3;
    default: return type_is_reference(type) ? 4 : 0;
    }
}

/* Array loads and stores go on with byte, char and short. */
static int element_rank(char type) {
    switch (type) {
    case 'Z':
    case 'B': return 5;
    case 'C': return 6;
    case 'S': return 7;
    default: return type_rank(type);
    }
}

Insn *emit_insn(Builder *builder, Insn insn) {
    LIST_PUSH(builder->arena, builder->code->insns, insn);
    return &VEC_LAST(builder->code->insns);
}

Insn *emit(Builder *builder, Opcode opcode) {
    if (opcode >= OP_iload_0 && opcode <= OP_aload_3)
        return emit_local(builder, OP_iload + (opcode - OP_iload_0) / 4, (opcode - OP_iload_0) % 4);
    if (opcode >= OP_istore_0 && opcode <= OP_astore_3)
        return emit_local(builder, OP_istore + (opcode - OP_istore_0) / 4, (opcode - OP_istore_0) % 4);
    return emit_insn(builder, (Insn){.opcode = opcode});
}

Insn *emit_value(Builder *builder, Opcode opcode, int32_t value) {
    return emit_insn(builder, (Insn){.opcode = opcode, .value = value});
}

Insn *emit_symbol(Builder *builder, Opcode opcode, const Symbol *symbol) {
    if (opcode == OP_ldc_w)
        return emit_insn(builder, (Insn){.opcode = OP_ldc, .encoding = ENCODING_WIDE, .symbol = symbol});
    return emit_insn(builder, (Insn){.opcode = opcode, .symbol = symbol});
}

Insn *emit_int(Builder *builder, int32_t value) {
    if (value >= -1 && value <= 5) return emit(builder, (Opcode)(OP_iconst_0 + value));
    if (value >= INT8_MIN && value <= INT8_MAX) return emit_value(builder, OP_bipush, value);
    if (value >= INT16_MIN && value <= INT16_MAX) return emit_value(builder, OP_sipush, value);
    return emit_ldc(builder, symbol_int(builder->arena, value));
}

/* The constants other than ints that have an opcode of their own. */
static const struct {
    uint64_t bits;
    Opcode opcode;
    char type;
} opcode_constants[] = {
    {0, OP_lconst_0, 'J'},
    {1, OP_lconst_1, 'J'},
    {0, OP_fconst_0, 'F'},
    {0x3f800000, OP_fconst_1, 'F'},
    {0x40000000, OP_fconst_2, 'F'},
    {0, OP_dconst_0, 'D'},
    {0x3ff0000000000000, OP_dconst_1, 'D'},
};

Insn *emit_bits(Builder *builder, char type, uint64_t bits) {
    if (type_is_reference(type)) return emit(builder, OP_aconst_null);
    if (type_rank(type) == 0) return emit_int(builder, (int32_t)(uint32_t)bits);
    for (size_t i = 0; i < COUNT_OF(opcode_constants); i++)
        if (opcode_constants[i].type == type && opcode_constants[i].bits == bits)
            return emit(builder, opcode_constants[i].opcode);
    ConstantTag tag = type == 'J' ? CONSTANT_Long : type == 'F' ? CONSTANT_Float : CONSTANT_Double;
    return emit_ldc(builder, symbol_number(builder->arena, tag, bits));
}

bool insn_constant(const Insn *insn, char *type, uint64_t *bits) {
    bool immediate = insn->opcode == OP_bipush || insn->opcode == OP_sipush;
    if (immediate || (insn->opcode >= OP_iconst_m1 && insn->opcode <= OP_iconst_5)) {
        *type = 'I';
        *bits = (uint32_t)(immediate ? insn->value : (int32_t)insn->opcode - OP_iconst_0);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(opcode_constants); i++) {
        if (opcode_constants[i].opcode != insn->opcode) continue;
        *type = opcode_constants[i].type;
        *bits = opcode_constants[i].bits;
        return true;
    }
    if (insn->opcode != OP_ldc && insn->opcode != OP_ldc2_w) return false;
    if (insn->symbol->tag < CONSTANT_Integer || insn->symbol->tag > CONSTANT_Double) return false;
    *type = *symbol_value_type(insn->symbol);
    *bits = insn->symbol->bits;
    return true;
}

Insn *emit_string(Builder *builder, const char *text) {
    return emit_ldc(builder, symbol_text(builder->arena, CONSTANT_String, text));
}

Insn *emit_ldc(Builder *builder, const Symbol *constant) {
    const char *type = symbol_value_type(constant);
    return emit_symbol(builder, type && type_slots(*type) == 2 ? OP_ldc2_w : OP_ldc, constant);
}

Insn *emit_local(Builder *builder, Opcode opcode, uint16_t local) {
    return emit_insn(builder, (Insn){.opcode = opcode, .local = local});
}

Insn *emit_load(Builder *builder, char type, uint16_t local) {
    return emit_local(builder, OP_iload + type_rank(type), local);
}

Insn *emit_store(Builder *builder, char type, uint16_t local) {
    return emit_local(builder, OP_istore + type_rank(type), local);
}

Insn *emit_iinc(Builder *builder, uint16_t local, int16_t increment) {
    return emit_insn(builder, (Insn){.opcode = OP_iinc, .local = local, .value = increment});
}

Insn *emit_array_load(Builder *builder, char type) { return emit(builder, OP_iaload + element_rank(type)); }
Insn *emit_array_store(Builder *builder, char type) { return emit(builder, OP_iastore + element_rank(type)); }
Insn *emit_dup(Builder *builder, char type) { return emit(builder, type_slots(type) == 2 ? OP_dup2 : OP_dup); }
Insn *emit_pop(Builder *builder, char type) { return emit(builder, type_slots(type) == 2 ? OP_pop2 : OP_pop); }

Insn *emit_return(Builder *builder, char type) {
    return emit(builder, type == 'V' ? OP_return : OP_ireturn + type_rank(type));
}

/* Conversions are in the opcode table by their source, three for each. */
void emit_conversion(Builder *builder, char from, char to) {
    int source = type_rank(from), result = type_rank(to);
    if (source != result) emit(builder, OP_i2l + 3 * source + result - (result > source));
}

Insn *emit_class(Builder *builder, Opcode opcode, const char *name) {
    return emit_symbol(builder, opcode, symbol_class(builder->arena, name));
}

Insn *emit_new_array(Builder *builder, const char *element) {
    if (*element == '[') return emit_class(builder, OP_anewarray, element);
    if (*element == 'L')
        return emit_class(builder, OP_anewarray, arena_string(builder->arena, element + 1, strlen(element) - 2));
    int32_t type_code = 11; /* T_LONG, the last */
    while (type_code > 0 && array_type_letter(type_code) != *element) type_code--;
    return emit_value(builder, OP_newarray, type_code);
}

Insn *emit_multianewarray(Builder *builder, const char *descriptor, uint8_t dimensions) {
    Insn *insn = emit_class(builder, OP_multianewarray, descriptor);
    insn->value = dimensions;
    return insn;
}

Insn *emit_member(Builder *builder, Opcode opcode, const char *owner, const char *name, const char *descriptor) {
    ConstantTag tag = opcode == OP_invokeinterface ? CONSTANT_InterfaceMethodref : CONSTANT_Methodref;
    if (opcode <= OP_putfield) tag = CONSTANT_Fieldref;
    return emit_symbol(builder, opcode, symbol_member(builder->arena, tag, owner, name, descriptor));
}

void emit_plain_new(Builder *builder, const char *class_name) {
    emit_class(builder, OP_new, class_name);
    emit(builder, OP_dup);
    emit_member(builder, OP_invokespecial, class_name, "<init>", "()V");
}

Label new_label(Builder *builder) { return ++builder->code->label_count; }

void bind_label(Builder *builder, Label label) { emit_insn(builder, (Insn){.opcode = PSEUDO_LABEL, .target = label}); }

Label label_here(Builder *builder) {
    Label label = new_label(builder);
    bind_label(builder, label);
    return label;
}

Insn *emit_jump(Builder *builder, Opcode opcode, Label target) {
    Insn jump = {.opcode = opcode, .target = target};
    if (opcode == OP_goto_w || opcode == OP_jsr_w) {
        jump.opcode = opcode == OP_goto_w ? OP_goto : OP_jsr;
        jump.encoding = ENCODING_WIDE;
    }
    return emit_insn(builder, jump);
}

Insn *emit_switch(Builder *builder, Opcode opcode, Label default_target, const SwitchCase *cases, uint32_t count) {
    const SwitchCase *copy = arena_copy(builder->arena, cases, count * sizeof *cases);
    return emit_insn(builder, (Insn){.opcode = opcode, .target = default_target, .case_count = count, .cases = copy});
}

void add_handler(Builder *builder, Label start, Label end, Label handler, const char *catch_type) {
    LIST_PUSH(builder->arena, builder->code->handlers, (HandlerModel){start, end, handler, catch_type});
}

void mark_line(Builder *builder, uint16_t line) {
    Label start = label_here(builder);
    LIST_PUSH(builder->arena, builder->code->lines, (LineModel){start, line});
}
