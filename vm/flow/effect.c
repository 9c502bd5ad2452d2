#include "vm/flow/effect.h"

#include "vm/classfile/descriptor.h"

/* The compiler counts the slots in the strings of opcodes.def, none of which has more than six letters. */
#define LETTER_SLOTS(letter) ((letter) == 'J' || (letter) == 'D' ? 2 : (letter) && (letter) != '*')
#define SLOTS_AT(values, index) LETTER_SLOTS((values "\0\0\0\0\0")[index])
#define SLOTS(values)                                                                                                  \
    (SLOTS_AT(values, 0) + SLOTS_AT(values, 1) + SLOTS_AT(values, 2) + SLOTS_AT(values, 3) + SLOTS_AT(values, 4) +     \
     SLOTS_AT(values, 5))
#define LOCAL_SLOTS(format, values)                                                                                    \
    ((format) == FORMAT_LOCAL || (format) == FORMAT_INCREMENT ? 1 + (SLOTS(values) == 2) : 0)
#define HAS_CONSTANT(format)                                                                                           \
    ((format) == FORMAT_POOL1 || (format) == FORMAT_POOL || (format) == FORMAT_INTERFACE ||                            \
     (format) == FORMAT_DYNAMIC || (format) == FORMAT_DIMENSIONS)

const OpcodeSlots opcode_slots[OPCODE_COUNT] = {
#define OPCODE(name, code, format, pops, pushes, control)                                                              \
    [code] = {SLOTS(pops), SLOTS(pushes), LOCAL_SLOTS(FORMAT_##format, pops pushes), HAS_CONSTANT(FORMAT_##format)},
#include "vm/classfile/opcodes.def"
#undef OPCODE
};

enum { FIRST_VERSION_TO_LOAD_CLASSES = 49, FIRST_VERSION_WITH_INTERFACE_CODE = 52 };

/* The descriptor of what ldc pushes for a constant, or NULL if that is not loadable (JVMS table 4.4-C). */
static const char *loadable_type(const ClassFile *file, uint16_t index) {
    switch (pool_tag(file, index)) {
    case CONSTANT_Integer: return "I";
    case CONSTANT_Float: return "F";
    case CONSTANT_Long: return "J";
    case CONSTANT_Double: return "D";
    case CONSTANT_String: return "Ljava/lang/String;";
    case CONSTANT_Class: return file->major_version >= FIRST_VERSION_TO_LOAD_CLASSES ? "Ljava/lang/Class;" : NULL;
    case CONSTANT_MethodHandle: return "Ljava/lang/invoke/MethodHandle;";
    case CONSTANT_MethodType: return "Ljava/lang/invoke/MethodType;";
    case CONSTANT_Dynamic: return pool_member(file, index).descriptor;
    default: return NULL;
    }
}

static bool takes_member(const ClassFile *file, Opcode opcode, ConstantTag tag) {
    switch (opcode) {
    case OP_invokevirtual: return tag == CONSTANT_Methodref;
    case OP_invokespecial:
    case OP_invokestatic:
        return tag == CONSTANT_Methodref ||
               (tag == CONSTANT_InterfaceMethodref && file->major_version >= FIRST_VERSION_WITH_INTERFACE_CODE);
    case OP_invokeinterface: return tag == CONSTANT_InterfaceMethodref;
    case OP_invokedynamic: return tag == CONSTANT_InvokeDynamic;
    default: return tag == CONSTANT_Fieldref;
    }
}

static void add_result(Effect *effect, const char *descriptor) {
    effect->result = descriptor;
    effect->pushes = (uint32_t)type_slots(*descriptor);
}

static void add_member_effect(Opcode opcode, Effect *effect) {
    const char *type = effect->member.descriptor;
    if (opcode == OP_putfield || opcode == OP_putstatic) {
        effect->pops += (uint32_t)type_slots(*type);
        return;
    }
    if (*type == '(') {
        for (type++; *type != ')'; type = descriptor_skip(type)) effect->pops += (uint32_t)type_slots(*type);
        type++;
    }
    add_result(effect, type);
}

bool add_operand_effect(const ClassFile *file, const Instruction *instruction, Effect *effect) {
    Opcode opcode = instruction->general;
    ConstantTag tag = pool_tag(file, instruction->index);
    if (opcode_uses_member(opcode)) {
        if (!takes_member(file, opcode, tag)) return false;
        effect->member = pool_member(file, instruction->index);
        add_member_effect(opcode, effect);
        return true;
    }
    if (opcode == OP_ldc || opcode == OP_ldc2_w) {
        const char *type = loadable_type(file, instruction->index);
        if (type) add_result(effect, type);
        return effect->pushes == (opcode == OP_ldc ? 1 : 2);
    }
    if (opcode == OP_multianewarray) effect->pops = (uint32_t)instruction->value;
    return tag == CONSTANT_Class;
}
