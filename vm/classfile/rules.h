/* The rules that the parser enforces, as data. */
#pragma once

typedef enum {
#define RULE(name, section, error, summary) FORMAT_RULE_##name,
#include "vm/classfile/rules.def"
#undef RULE
    FORMAT_RULE_COUNT
} FormatRule;

typedef struct {
    const char *name;
    const char *section;   /* of the JVMS */
    const char *exception; /* such as "java/lang/ClassFormatError" */
    const char *summary;
} FormatRuleInfo;

extern const FormatRuleInfo format_rules[FORMAT_RULE_COUNT];
