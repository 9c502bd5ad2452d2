/* Breaches of the static constraints on code (JVMS 4.9.1), and of the frame's limits. */
#include "fuzz/mutate/breach/site.h"
#include "vm/classfile/descriptor.h"

#define EMIT_BYTES(site, ...) emit_bytes(site, (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))
static void emit_bytes(Site *site, const int *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) emit_value(&site->code, PSEUDO_BYTE, bytes[i]);
}

static void unknown_opcode(Site *site) {
    EMIT_BYTES(site, site->broken ? ANY_INT(site, OPCODE_COUNT, OPCODE_COUNT + 1, 0xfe, 0xff) : OP_nop);
}

static void widened_opcode(Site *site) {
    EMIT(site, OP_iconst_0);
    EMIT_BYTES(site, OP_wide,
               site->broken ? ANY_INT(site, OP_nop, OP_ldc2_w, OP_iload_0, OP_istore_0, OP_goto, OP_wide) : OP_istore,
               0, 0);
}

static void cut_instruction(Site *site) {
    if (!site->broken) return;
    site->open_ended = true;
    EMIT_BYTES(site, ANY_INT(site, OP_sipush, OP_goto, OP_iinc, OP_wide, OP_new, OP_tableswitch, OP_lookupswitch));
    if (site_coin(site)) EMIT_BYTES(site, 0);
}

/* The switch stands at any alignment, and all its cases lead to the next instruction. */
static Insn *emit_plain_switch(Site *site, Opcode opcode, const int *keys, uint32_t count) {
    for (int i = random_below(site->random, 2); i > 0; i--) EMIT(site, OP_nop);
    EMIT(site, OP_iconst_0);
    Label next = new_label(&site->code);
    SwitchCase *cases = ARENA_NEW(site->arena, SwitchCase, count);
    for (uint32_t i = 0; i < count; i++) cases[i] = (SwitchCase){keys[i], next};
    emit_switch(&site->code, opcode, next, cases, count);
    bind_label(&site->code, next);
    site_frame(site, next, "", "");
    return &VEC_LAST(site->code.code->insns) - 1;
}

static void empty_tableswitch(Site *site) {
    emit_plain_switch(site, site->broken ? OP_tableswitch : OP_lookupswitch, NULL, 0);
}

static void switch_padding(Site *site) {
    Insn *insn = emit_plain_switch(site, ANY_INT(site, OP_tableswitch, OP_lookupswitch), (int[]){0}, 1);
    if (site_offends(site, 51)) insn->value = ANY_INT(site, 1, 0x80);
}

static void switch_order(Site *site) {
    int keys[] = {INT32_MIN, -1, 0, INT32_MAX}, at = random_below(site->random, COUNT_OF(keys) - 1), lower = keys[at];
    if (site->broken) keys[at] = keys[at + 1];
    if (site->broken && site_coin(site)) keys[at + 1] = lower;
    emit_plain_switch(site, OP_lookupswitch, keys, COUNT_OF(keys));
}

static void empty_switch_at_end(Site *site) {
    Label last = new_label(&site->code);
    emit_jump(&site->code, OP_goto, last);
    Label exit = label_here(&site->code);
    site_frame(site, exit, "", "");
    EMIT(site, OP_return);
    bind_label(&site->code, last);
    site_frame(site, last, "", "");
    EMIT(site, OP_iconst_0);
    SwitchCase *pair = ARENA_NEW(site->arena, SwitchCase, 1);
    pair->target = exit;
    emit_switch(&site->code, OP_lookupswitch, exit, pair, !site_offends(site, 50));
}

static void instruction_version(Site *site) {
    if (!site_offends(site, 50)) return;
    Label subroutine = new_label(&site->code);
    emit_jump(&site->code, ANY_INT(site, OP_jsr, OP_jsr_w), subroutine);
    EMIT(site, OP_return);
    bind_label(&site->code, subroutine);
    EMIT(site, OP_astore_0);
    emit_local(&site->code, OP_ret, 0);
}

/* iconst_0; ifeq; sipush; pop; return, where only the return, at offset 8, has a frame. */
static void branch_target(Site *site) {
    int distance = site->broken ? ANY_INT(site, -2, 1, 4, 5, 8, INT16_MAX) : 7;
    EMIT_BYTES(site, OP_iconst_0, ANY_INT(site, OP_ifeq, OP_ifle), distance >> 8, distance);
    emit_value(&site->code, OP_sipush, 0);
    EMIT(site, OP_pop);
    site_frame(site, label_here(&site->code), "", "");
}

static void code_end(Site *site) {
    site->open_ended = site->broken;
    Label start = label_here(&site->code);
    EMIT(site, ANY_INT(site, OP_nop, OP_iconst_0));
    if (site_coin(site)) return;
    site->code.code->insns.count = 1;
    site_frame(site, start, "", "");
    EMIT(site, OP_iconst_0);
    emit_jump(&site->code, OP_ifne, start);
}

static void constant_kind(Site *site) {
    enum {
        NARROW = TAG_BIT(CONSTANT_Integer) | TAG_BIT(CONSTANT_Float) | TAG_BIT(CONSTANT_String),
        CLASS = TAG_BIT(CONSTANT_Class),
        METHOD = TAG_BIT(CONSTANT_Methodref),
        INTERFACE_METHOD = TAG_BIT(CONSTANT_InterfaceMethodref),
    };
    uint32_t loadable = NARROW | (site_version(site) >= 49 ? CLASS : 0);
    uint32_t direct = METHOD | (site_version(site) >= 52 ? INTERFACE_METHOD : 0);
    const struct {
        Opcode opcode;
        uint32_t tags;
    } uses[] = {
        {OP_ldc, loadable},
        {OP_ldc_w, loadable},
        {OP_ldc2_w, TAG_BIT(CONSTANT_Long) | TAG_BIT(CONSTANT_Double)},
        {OP_new, CLASS},
        {OP_checkcast, CLASS},
        {OP_getstatic, TAG_BIT(CONSTANT_Fieldref)},
        {OP_instanceof, CLASS},
        {OP_invokestatic, direct},
        {OP_getfield, TAG_BIT(CONSTANT_Fieldref)},
        {OP_invokespecial, direct},
        {OP_invokevirtual, METHOD},
        {OP_invokeinterface, INTERFACE_METHOD},
    };
    int use = random_below(site->random, COUNT_OF(uses));
    EMIT(site, OP_aconst_null);
    emit_symbol(&site->code, uses[use].opcode,
                site_constant_but(site, site->broken ? uses[use].tags : ~uses[use].tags));
}

static void interface_call_operands(Site *site) {
    EMIT(site, OP_aconst_null, OP_lconst_0);
    Insn *call = emit_member(&site->code, OP_invokeinterface, PEER_CLASS, "m", "(J)V");
    if (site->broken) call->value = ANY_INT(site, 0x0200, 0x0400, 0x0301, 0x10000);
}

static void dynamic_call_operands(Site *site) {
    Insn *call = emit_symbol(&site->code, OP_invokedynamic, site_dynamic(site, CONSTANT_InvokeDynamic, "()V"));
    if (site->broken) call->value = ANY_INT(site, 0x0001, 0x0100);
}

static void initializer_call(Site *site) {
    emit_class(&site->code, OP_new, OBJECT_CLASS);
    Opcode opcode =
        site->broken ? ANY_INT(site, OP_invokevirtual, OP_invokestatic, OP_invokeinterface) : OP_invokespecial;
    emit_member(&site->code, opcode, OBJECT_CLASS, "<init>", "()V");
}

static void new_array_class(Site *site) {
    emit_class(&site->code, OP_new, site->broken ? ANY_TEXT(site, "[I", "[LT;") : "T");
}

static void array_field(Site *site) {
    EMIT(site, OP_aconst_null);
    emit_member(&site->code, OP_getfield, site_offends(site, 50) ? "[I" : "T", "length", "I");
}

static void array_type_code(Site *site) {
    EMIT(site, OP_iconst_1);
    emit_value(&site->code, OP_newarray, site->broken ? ANY_INT(site, 0, 3, 12, 0x84) : ANY_INT(site, 4, 11));
}

static void array_dimensions(Site *site) {
    EMIT(site, OP_iconst_0, OP_iconst_0, OP_iconst_0);
    switch (random_below(site->random, 4)) {
    case 0: emit_class(&site->code, OP_anewarray, site_repeat(site, "", "[", 254 + site->broken, "I")); break;
    case 1: emit_multianewarray(&site->code, "[[I", 2 + site->broken); break;
    case 2: emit_multianewarray(&site->code, "[[I", 1 - site->broken); break;
    default: emit_multianewarray(&site->code, site->broken ? OBJECT_CLASS : "[I", 1); break;
    }
}

static void argument_count(Site *site) {
    bool is_static = site_coin(site);
    int count = 254 + is_static + site_offends(site, 50);
    EMIT(site, OP_aconst_null);
    for (int i = 0; i < count; i++) EMIT(site, OP_iconst_0);
    emit_member(&site->code, is_static ? OP_invokestatic : OP_invokevirtual, "T", "m",
                site_repeat(site, "(", "I", count, ")V"));
}

/* Emits a sipush, and returns a label at its start, or for the breach inside it. */
static Label emit_split_push(Site *site) {
    Label start = label_here(&site->code);
    EMIT_BYTES(site, OP_sipush, 0);
    Label inside = label_here(&site->code);
    EMIT_BYTES(site, 0);
    return site->broken ? inside : start;
}

static void handler_offsets(Site *site) {
    Label labels[3], wrong[3];
    for (int i = 0; i < 3; i++) {
        if (i == 2) EMIT(site, OP_return);
        labels[i] = label_here(&site->code);
        wrong[i] = emit_split_push(site);
    }
    site_frame(site, labels[2], "", "A");
    int which = random_below(site->random, 3);
    labels[which] = wrong[which];
    add_handler(&site->code, labels[0], labels[1], labels[2], NULL);
}

static void variable_offsets(Site *site) {
    Label first = label_here(&site->code);
    EMIT(site, OP_nop);
    Label middle = emit_split_push(site), last = label_here(&site->code);
    VariableModel variable = {middle, last, "v", "I", 0, false};
    if (site_coin(site)) variable = (VariableModel){first, middle, "v", "I", 0, false};
    LIST_PUSH(site->arena, site->code.code->variables, variable);
}

static void max_locals(Site *site) {
    char type = site_letter(site, "IJFDL");
    int local = ANY_INT(site, 0, 3, 4, 255, 256);
    site_push_letter(site, type);
    emit_store(&site->code, type, local)->encoding = ANY_INT(site, ENCODING_SHORTEST, ENCODING_WIDE);
    site->code.code->max_locals.value = local + type_slots(type) - site->broken;
}

static void max_stack(Site *site) {
    int depth = 0;
    for (int i = random_between(site->random, 1, 4); i > 0; i--) {
        char type = site_letter(site, "IJFDL");
        site_push_letter(site, type);
        bool copied = site_coin(site);
        if (copied) emit_dup(&site->code, type);
        depth += type_slots(type) << copied;
    }
    site->code.code->max_stack.value = depth - site->broken;
}

static const Breach rows[] = {
    {VERIFY_RULE(instruction_encoding), ALL_VERSIONS, unknown_opcode, 1},
    {VERIFY_RULE(instruction_encoding), ALL_VERSIONS, widened_opcode, 1},
    {VERIFY_RULE(instruction_encoding), ALL_VERSIONS, cut_instruction, 1},
    {VERIFY_RULE(instruction_encoding), ALL_VERSIONS, empty_tableswitch, 1},
    {VERIFY_RULE(instruction_version), SINCE(51), instruction_version, 1},
    {VERIFY_RULE(branch_target), ALL_VERSIONS, branch_target, 2},
    {VERIFY_RULE(code_end), ALL_VERSIONS, code_end, 1},
    {VERIFY_RULE(switch_padding), UNTIL(50), switch_padding, 1},
    {VERIFY_RULE(empty_switch_at_end), SINCE(51), empty_switch_at_end, 1},
    {VERIFY_RULE(switch_order), ALL_VERSIONS, switch_order, 1},
    {VERIFY_RULE(constant_kind), ALL_VERSIONS, constant_kind, 8},
    {VERIFY_RULE(invoke_operands), ALL_VERSIONS, interface_call_operands, 1},
    {VERIFY_RULE(invoke_operands), SINCE(51), dynamic_call_operands, 1},
    {VERIFY_RULE(initializer_call), ALL_VERSIONS, initializer_call, 1},
    {VERIFY_RULE(not_an_array_class), ALL_VERSIONS, new_array_class, 1},
    {VERIFY_RULE(not_an_array_class), SINCE(51), array_field, 1},
    {VERIFY_RULE(array_type_code), ALL_VERSIONS, array_type_code, 1},
    {VERIFY_RULE(array_dimensions), ALL_VERSIONS, array_dimensions, 2},
    {VERIFY_RULE(argument_count), UNTIL(49), argument_count, 1},
    {VERIFY_RULE(handler_offsets), ALL_VERSIONS, handler_offsets, 1},
    {VERIFY_RULE(variable_offsets), SINCE(51), variable_offsets, 1},
    {VERIFY_RULE(max_locals), ALL_VERSIONS, max_locals, 1},
    {VERIFY_RULE(max_stack), ALL_VERSIONS, max_stack, 1},
};
const BreachTable shape_breaches = {rows, COUNT_OF(rows)};
