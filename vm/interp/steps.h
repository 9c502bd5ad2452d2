/* The steps that register code is made of; steps.def lists them. */
#pragma once

#include "vm/classes/polymorphic.h"
#include "vm/classfile/opcodes.h"
#include "vm/interp/code.h"

typedef enum { TYPE_Z, TYPE_B, TYPE_C, TYPE_S, TYPE_I, TYPE_J, TYPE_F, TYPE_D, TYPE_L } ValueType;

/* By the first letter of a field descriptor, or as opcodes.def has it. */
static inline ValueType value_type(char letter) {
    switch (letter) {
    case 'Z': return TYPE_Z;
    case 'B': return TYPE_B;
    case 'C': return TYPE_C;
    case 'S': return TYPE_S;
    case 'I': return TYPE_I;
    case 'J': return TYPE_J;
    case 'F': return TYPE_F;
    case 'D': return TYPE_D;
    default: return TYPE_L;
    }
}

/* Types that need no steps of their own. */
static inline ValueType loaded_as(ValueType type) { return type == TYPE_L ? TYPE_J : type; }
static inline ValueType stored_as(ValueType type) { return type == TYPE_S ? TYPE_C : type; }

typedef enum { ACC_BITS, ACC_DOUBLE, ACC_FLOAT, ACC_COUNT } Accumulator;

static inline Accumulator accumulator_for(ValueType type) {
    return type == TYPE_D ? ACC_DOUBLE : type == TYPE_F ? ACC_FLOAT : ACC_BITS;
}

typedef enum { FROM_SLOT, FROM_ACC, FROM_INSN, FROM_HELD } Source;

/* A form has two bits for each input's Source. */
#define FORM_OF(first, second, third) ((first) | (second) << 2 | (third) << 4)
enum {
    FORM_S = FROM_SLOT,
    FORM_A = FROM_ACC,
    FORM_I = FROM_INSN,
    FORM_SS = FORM_S,
    FORM_AS = FORM_A,
    FORM_IS = FORM_I,
    FORM_SA = FORM_OF(FROM_SLOT, FROM_ACC, 0),
    FORM_IA = FORM_OF(FROM_INSN, FROM_ACC, 0),
    FORM_SI = FORM_OF(FROM_SLOT, FROM_INSN, 0),
    FORM_AI = FORM_OF(FROM_ACC, FROM_INSN, 0),
    FORM_HA = FORM_OF(FROM_HELD, FROM_ACC, 0),
    FORM_SSS = FORM_S,
    FORM_SAS = FORM_SA,
    FORM_SSA = FORM_OF(FROM_SLOT, FROM_SLOT, FROM_ACC),
    FORM_SSI = FORM_OF(FROM_SLOT, FROM_SLOT, FROM_INSN),
};

static inline Source source_in(unsigned form, unsigned input) { return (Source)(form >> 2 * input & 3); }

/* A branch is taken if its inputs stand in one of a set of relations. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8, ANY_RELATION = 15 };
#define CONDITION(type, relations) ((type) << 4 | (relations))

typedef enum {
    CALL_STATIC,
    CALL_DIRECT,    /* to one method, with a receiver */
    CALL_CACHED,    /* to the method of the one receiver class seen so far */
    CALL_VIRTUAL,   /* through the vtable */
    CALL_INTERFACE, /* through the itable */
    CALL_STATIC_LEAF,
    CALL_DIRECT_LEAF,
    CALL_CACHED_LEAF,
    CALL_DYNAMIC, /* static, with an appendix */
    CALL_HANDLE,  /* the same, with a receiver */
} CallKind;

typedef enum {
#define SINGLE(name) STEP_##name,
#define SLOW(name) STEP_##name,
#define STEP(name, family, variant, form) STEP_##name,
#include "vm/interp/steps.def"
    STEP_COUNT,
    NO_STEP = STEP_continuation,
} Step;

typedef enum {
    FAMILY_single,
    FAMILY_move,
    FAMILY_unary,
    FAMILY_binary,
    FAMILY_divide_by_constant,
    FAMILY_divide_by_power,
    FAMILY_branch,
    FAMILY_select_case,
    FAMILY_get_field,
    FAMILY_get_static,
    FAMILY_put_field,
    FAMILY_put_static,
    FAMILY_load_element,
    FAMILY_store_element,
    FAMILY_array_length,
    FAMILY_new_vector,
    FAMILY_test_type,
    FAMILY_pass_null,
    FAMILY_return_value,
    FAMILY_call,
    FAMILY_getter,
    FAMILY_retarget,
} Family;

typedef struct {
    const char *name;
    uint8_t family, variant, form;
} StepInfo;

extern const StepInfo step_table[STEP_COUNT];
extern Handler *const step_handlers[STEP_COUNT];

/* Returns NO_STEP if the family has no such member. */
Step find_step(Family family, unsigned variant, unsigned form);
