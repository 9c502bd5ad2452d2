/* The table of the rules that verification enforces. */
#pragma once

#include <stdbool.h>

/* The first version with stack maps, and the only one that gets both verifiers. */
enum { FAILOVER_VERSION = 50 };

typedef enum {
#define RULE(name, section, failure, summary) VERIFY_##name,
#include "vm/flow/rules.def"
#undef RULE
    VERIFY_RULE_COUNT
} VerifyRule;

typedef struct {
    const char *name, *section, *summary;
    const char *exception; /* the error that HotSpot throws when the rule is broken */
    bool fails_over;       /* a version 50 class that breaks it in type checking gets a second chance by inference */
} VerifyRuleInfo;

extern const VerifyRuleInfo verify_rules[VERIFY_RULE_COUNT];
