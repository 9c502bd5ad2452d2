/* Classes in a form that can be edited: names instead of pool indexes, and labels instead of offsets. Every field may
 * be set directly, to legal values or not. All of a model lives in arenas that its user owns; its strings are borrowed,
 * and are modified UTF-8. Lists grow with the macros of list.h. */
#pragma once

#include "fuzz/model/attribute.h"
#include "vm/classfile/opcodes.h"
#include "vm/flow/frames.h"

#define OBJECT_CLASS "java/lang/Object"
#define MAIN_DESCRIPTOR "([Ljava/lang/String;)V"
#define CLASS_MAGIC 0xcafebabeU

/* A place in one method's code. Labels count from 1, and 0 is none. */
typedef uint32_t Label;

/* Not opcodes, though they stand in a list of instructions. */
#define PSEUDO_LABEL ((Opcode)0x100) /* binds `target` here */
#define PSEUDO_BYTE ((Opcode)0x101)  /* writes `value` as one raw byte */

/* The least form that an instruction is written in. A longer one is taken where the operand needs it. */
typedef enum {
    ENCODING_SHORTEST, /* iload_0, ldc, goto */
    ENCODING_PLAIN,    /* iload 0 */
    ENCODING_WIDE,     /* wide iload 0, wide iinc, wide ret, ldc_w, goto_w, jsr_w */
} Encoding;

typedef struct {
    int32_t key;
    Label target;
} SwitchCase;

typedef struct {
    Opcode opcode;    /* in its general form: iload, ldc, ldc2_w, goto, jsr; never iload_0, ldc_w, goto_w or wide */
    uint8_t encoding; /* Encoding */
    uint16_t local;
    /* The operand of bipush and sipush; iinc's increment; newarray's type code; multianewarray's dimensions; the byte
     * that pads a switch. For invokeinterface and invokedynamic, the last two bytes, where 0 gives the right ones. */
    int32_t value;
    Label target; /* of a branch, or a switch's default */
    uint32_t case_count;
    union {
        const Symbol *symbol;
        const SwitchCase *cases; /* written in this order; a tableswitch counts up from the first key */
    };
} Insn;

typedef VEC(Insn) InsnList;

typedef struct {
    Label start, end, handler;
    const char *catch_type; /* NULL catches everything */
} HandlerModel;

typedef struct {
    Label start;
    uint16_t line;
} LineModel;

typedef struct {
    Label start, end;
    const char *name, *type;
    uint16_t local;
    bool generic; /* a row of LocalVariableTypeTable, whose type is a signature */
} VariableModel;

typedef struct {
    ItemTag tag;
    Label creation;   /* ITEM_Uninitialized: the `new` */
    const char *name; /* ITEM_Object */
} MapType;

typedef VEC(MapType) MapTypeList;

/* A stack map frame in full, with a long or double as one entry. The writer picks the shortest form. */
typedef struct {
    Label at;
    MapTypeList locals, stack;
} MapFrame;

typedef enum {
    /* Inferred from the code, from version 50 on and where there is no jsr. Unreachable code and handlers that cover
     * nothing are then left out, since no frame describes them. */
    STACK_MAP_COMPUTED,
    STACK_MAP_DECLARED, /* `frames`, right or wrong */
    STACK_MAP_ABSENT,   /* none, unless `attributes` holds a malformed one */
} StackMapMode;

/* max_stack or max_locals. Zeroed, it is exactly what the code needs. */
typedef struct {
    bool pinned;
    int32_t value; /* the limit itself if pinned, or else what is added to the needed one */
} Limit;

typedef struct {
    InsnList insns;
    Label label_count;
    VEC(HandlerModel) handlers;
    VEC(LineModel) lines;
    VEC(VariableModel) variables;
    Limit max_stack, max_locals;
    StackMapMode stack_map;
    VEC(MapFrame) frames; /* in code order */
    AttributeList attributes;
} CodeModel;

/* A field or a method. */
typedef struct {
    uint16_t access;
    const char *name, *descriptor;
    CodeModel *code; /* or NULL */
    AttributeList attributes;
} MemberModel;

typedef VEC(MemberModel *) MemberList;

typedef struct {
    const char *name;
    const char *declared_name; /* this_class, where it is not `name` */
    Bytes verbatim;            /* if present, the class file as it is to be written, whatever else is here */
    uint16_t minor_version, major_version, access;
    const char *super_name; /* or NULL */
    VEC(const char *) interfaces;
    MemberList fields, methods;
    AttributeList attributes;
    VEC(const Symbol *) spare_constants; /* put in the pool, after the others, though nothing uses them */
} ClassModel;

/* A zeroed CaseModel is empty. */
typedef struct {
    VEC(ClassModel *) classes;
} CaseModel;

ClassModel *model_add_class(Arena *arena, CaseModel *model, uint16_t major_version, uint16_t access, const char *name,
                            const char *super_name);
MemberModel *model_add_field(Arena *arena, ClassModel *klass, uint16_t access, const char *name,
                             const char *descriptor);
/* The method gets empty code, unless it is abstract or native. */
MemberModel *model_add_method(Arena *arena, ClassModel *klass, uint16_t access, const char *name,
                              const char *descriptor);

/* These return NULL where there is none. */
ClassModel *model_find_class(const CaseModel *model, const char *name);
MemberModel *model_find_member(const MemberList *members, const char *name, const char *descriptor);

/* Copies that can be edited without touching the original, whose strings and symbols they go on using. */
MemberModel *model_copy_member(Arena *arena, const MemberModel *member);
ClassModel *model_copy_class(Arena *arena, const ClassModel *klass);

/* Has the writer work out the limits and the stack map anew, as code that was read and then edited needs. */
void code_recompute(CodeModel *code);

static inline bool insn_is_real(const Insn *insn) { return insn->opcode < OPCODE_COUNT; }
static inline Control insn_control(const Insn *insn) {
    return insn_is_real(insn) ? opcode_table[insn->opcode].control : CONTROL_NEXT;
}
static inline bool insn_is_call(const Insn *insn) {
    return insn->opcode >= OP_invokevirtual && insn->opcode <= OP_invokedynamic;
}
/* The instruction's constant, or NULL. */
static inline const Symbol *insn_symbol(const Insn *insn) {
    return insn_control(insn) == CONTROL_SWITCH ? NULL : insn->symbol;
}
/* The conditional branch that is taken when this one is not. Opposites are neighbours in the opcode table. */
static inline Opcode opposite_branch(Opcode opcode) {
    return (Opcode)(opcode >= OP_ifnull ? opcode ^ 1U : ((opcode - OP_ifeq) ^ 1U) + OP_ifeq);
}
/* An old class initialiser is static whatever its flags say (JVMS 2.9.2). */
static inline bool method_is_static(const MemberModel *method) {
    return method->access & ACC_STATIC || strcmp(method->name, "<clinit>") == 0;
}
static inline const char *class_declared_name(const ClassModel *klass) {
    return klass->declared_name ? klass->declared_name : klass->name;
}
