#include "vm/classfile/rules.h"

const FormatRuleInfo format_rules[FORMAT_RULE_COUNT] = {
#define RULE(name, section, error, summary) {#name, section, "java/lang/" #error, summary},
#include "vm/classfile/rules.def"
#undef RULE
};
