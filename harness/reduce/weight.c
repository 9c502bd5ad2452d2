#include "harness/reduce/weight.h"

#include "fuzz/model/builder.h"

#include <glib.h>

/* Looks count for less than any instruction. A call or a branch outweighs the pops and zeros that can replace it. */
enum {
    LOOK = 100,
    INSN = 4096,
    LOAD = INSN + 3 * LOOK,
    OPERATION = INSN + 4 * LOOK,
    SYMBOLIC = 3 * INSN,
    BRANCH = 4 * INSN,
    CALL = 8 * INSN,
    MEMBER = 4 * INSN,
    CLASS = 16 * INSN,
    INDIRECT = INSN / 2,
};

uint64_t bits_of_whole(char type, int value) {
    union {
        float number;
        uint32_t bits;
    } single = {(float)value};
    union {
        double number;
        uint64_t bits;
    } wide = {value};
    return type == 'F' ? single.bits : type == 'D' ? wide.bits : type == 'J' ? (uint64_t)value : (uint32_t)value;
}

unsigned constant_weight(char type, uint64_t bits) {
    static const int plainest[] = {0, 1, -1};
    for (unsigned i = 0; i < COUNT_OF(plainest); i++)
        if (bits == bits_of_whole(type, plainest[i])) return i;
    if (type == 'F' || type == 'D') return 3 + (unsigned)__builtin_popcountll(bits);
    int64_t value = type == 'J' ? (int64_t)bits : (int32_t)bits;
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    return 2 * g_bit_storage(magnitude) + (unsigned)__builtin_popcountll(magnitude) + (value < 0);
}

unsigned name_weight(const char *name, char letter) {
    guint64 number;
    return name[0] == letter && g_ascii_string_to_unsigned(name + 1, 10, 0, LOOK - 1, &number, NULL) ? (unsigned)number
                                                                                                     : LOOK;
}

bool method_is_direct(const MemberModel *method) {
    return (method->access & PLAIN_MEMBER_FLAGS) == PLAIN_MEMBER_FLAGS && *method->name != '<' &&
           g_str_has_prefix(method->descriptor, "()");
}

static uint64_t insn_weight(const Insn *insn) {
    char type;
    uint64_t bits, looks = insn->encoding + g_bit_storage(insn->local) + (insn->local > 0) + MIN(insn->local, LOOK / 2);
    if (insn->opcode == PSEUDO_LABEL) return 0;
    if (insn_constant(insn, &type, &bits)) return INSN + looks + constant_weight(type, bits) + (insn->symbol != NULL);
    looks += constant_weight('I', (uint32_t)insn->value);
    if (insn->opcode == OP_aconst_null || insn->opcode == OP_pop || insn->opcode == OP_pop2) return INSN;
    if (insn->opcode == OP_ldc && insn->symbol->tag == CONSTANT_String)
        return OPERATION + strlen(insn->symbol->text) + looks;
    if (insn_is_call(insn))
        return CALL + INSN * strlen(insn->symbol->descriptor ? insn->symbol->descriptor : "") / 8 + looks;
    if (insn_symbol(insn)) return SYMBOLIC + looks;
    switch (insn_control(insn)) {
    case CONTROL_SWITCH: return BRANCH + (uint64_t)INSN * insn->case_count + looks;
    case CONTROL_BRANCH:
    case CONTROL_JSR:
    case CONTROL_RET: return BRANCH + looks;
    case CONTROL_RETURN: return INSN;
    default: return (insn->opcode >= OP_iload && insn->opcode <= OP_aload ? LOAD : OPERATION) + looks;
    }
}

static uint64_t attributes_weight(const AttributeList *attributes) {
    uint64_t weight = 0;
    VEC_FOREACH (attribute, *attributes) weight += LOOK + attribute->body.count;
    return weight;
}

static uint64_t limit_weight(Limit limit) {
    return limit.pinned ? 3 * LOOK : limit.value == -1 ? LOOK : limit.value ? 2 * LOOK : 0;
}

static uint64_t code_weight(const CodeModel *code) {
    uint64_t weight =
        limit_weight(code->max_stack) + limit_weight(code->max_locals) + attributes_weight(&code->attributes);
    weight += LOOK * (code->lines.count + code->variables.count + code->frames.count);
    weight += code->stack_map == STACK_MAP_COMPUTED ? 0 : LOOK;
    VEC_FOREACH (insn, code->insns) weight += insn_weight(insn);
    VEC_FOREACH (handler, code->handlers) weight += INSN + (handler->catch_type ? LOOK : 0);
    return weight;
}

static uint64_t members_weight(const MemberList *members, char letter) {
    uint64_t weight = 0;
    VEC_FOREACH (entry, *members) {
        const MemberModel *member = *entry;
        weight += MEMBER + name_weight(member->name, letter) + attributes_weight(&member->attributes);
        weight += (unsigned)__builtin_popcount(member->access ^ PLAIN_MEMBER_FLAGS);
        if (!member->code) continue;
        weight +=
            code_weight(member->code) + (method_is_direct(member) ? 0 : INDIRECT) + strcspn(member->descriptor, ")");
    }
    return weight;
}

static uint64_t class_weight(const ClassModel *klass) {
    bool has_superclass = klass->super_name && !g_str_equal(klass->super_name, OBJECT_CLASS);
    return CLASS + name_weight(klass->name, CLASS_LETTER) +
           (unsigned)__builtin_popcount(klass->access ^ PLAIN_CLASS_FLAGS) + (klass->major_version != PLAIN_VERSION) +
           (uint64_t)INSN * (klass->interfaces.count + has_superclass) + attributes_weight(&klass->attributes) +
           klass->spare_constants.count + members_weight(&klass->fields, FIELD_LETTER) +
           members_weight(&klass->methods, METHOD_LETTER);
}

uint64_t model_weight(const CaseModel *model) {
    uint64_t weight = 0;
    VEC_FOREACH (klass, model->classes) weight += class_weight(*klass);
    return weight;
}
