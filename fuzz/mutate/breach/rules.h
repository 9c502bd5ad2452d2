/* The format, verification and linking rules as one table. */
#pragma once

#include "vm/classfile/rules.h"
#include "vm/flow/rules.h"

typedef enum {
#define RULE(name, section, phase, error, summary) LINK_RULE_##name,
#include "fuzz/mutate/breach/link_rules.def"
#undef RULE
    LINK_RULE_COUNT
} LinkRule;

/* A rule's number, which is below RULE_COUNT. */
#define FORMAT_RULE(name) FORMAT_RULE_##name
#define VERIFY_RULE(name) (FIRST_VERIFY_RULE + VERIFY_##name)
#define LINK_RULE(name) (FIRST_LINK_RULE + LINK_RULE_##name)
enum {
    FIRST_VERIFY_RULE = FORMAT_RULE_COUNT,
    FIRST_LINK_RULE = FIRST_VERIFY_RULE + VERIFY_RULE_COUNT,
    RULE_COUNT = FIRST_LINK_RULE + LINK_RULE_COUNT,
};

typedef enum { RULE_PHASE_DEFINE, RULE_PHASE_LINK, RULE_PHASE_INITIALISE, RULE_PHASE_RUN } RulePhase;

typedef struct {
    const char *id;   /* such as "format/magic" or "verify/catch_type" */
    const char *name; /* the part after the slash, as ClassError.rule has it */
    const char *section, *summary;
    RulePhase phase;
    const char *exception; /* HotSpot's, such as "java/lang/VerifyError" */
} RuleInfo;

RuleInfo rule_info(int rule);
