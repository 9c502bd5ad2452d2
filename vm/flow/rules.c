#include "vm/flow/rules.h"

/* The kinds of failure: the error, and whether version 50 fails over. */
#define INVALID "java/lang/VerifyError", true
#define MALFORMED "java/lang/ClassFormatError", true
#define UNREADABLE "java/lang/ClassFormatError", false
#define UNLINKABLE "java/lang/LinkageError", false
#define EXHAUSTED "java/lang/OutOfMemoryError", false

const VerifyRuleInfo verify_rules[VERIFY_RULE_COUNT] = {
#define RULE(name, section, failure, summary) {#name, section, summary, failure},
#include "vm/flow/rules.def"
#undef RULE
};
