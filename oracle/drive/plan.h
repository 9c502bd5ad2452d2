/* The steps that a driver takes for a case. Step n gives line n of the observation. The plan follows from the class
 * files and their order alone. */
#pragma once

#include "oracle/drive/trial.h"
#include "vm/classfile/classfile.h"

typedef enum {
    STEP_LINK,
    STEP_LOAD, /* define, link and initialise */
    STEP_CALL,
    STEP_STATIC,
    STEP_HIDDEN_STATIC, /* a private field, which takes reflection */
    STEP_COMPILE,
    STEP_MAIN,
} StepKind;

typedef struct {
    StepKind kind;
    uint32_t class_index;
    const char *class_name;
    const ClassFile *file;         /* NULL if the class does not parse */
    const MethodInfo *method;      /* STEP_CALL */
    const MethodInfo *constructor; /* makes the receiver of an instance method; otherwise NULL */
    const FieldInfo *field;
    uint64_t arguments; /* which edge values; see step_argument */
    bool needs_package; /* only code in the class's own package may take this step */
} Step;

typedef struct {
    VEC(Step) steps;
    uint16_t newest_version; /* among the classes that parse */
    bool has_huge_frames;    /* a few of which fill the stack that a JVM gives its main thread */
} Plan;

/* The plan lives in `arena` and points into the case. */
Plan plan_trial(Arena *arena, const Trial *trial);

/* The edge value for the parameter at `position`, of the method or of the constructor. */
unsigned step_argument(const Step *step, unsigned position);

/* These return text for the caller to free. A label is ASCII, and reads as "T0.m(1, -1)". A step that takes no method
 * or field has no key. */
char *step_label(const Step *step);
char *step_member_key(const Step *step);
