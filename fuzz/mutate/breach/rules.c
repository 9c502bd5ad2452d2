#include "fuzz/mutate/breach/rules.h"

static const char *const ids[FIRST_LINK_RULE] = {
#define RULE(name, ...) "format/" #name,
#include "vm/classfile/rules.def"
#undef RULE
#define RULE(name, ...) "verify/" #name,
#include "vm/flow/rules.def"
#undef RULE
};

static const RuleInfo link_rules[LINK_RULE_COUNT] = {
#define RULE(name, section, phase, error, summary)                                                                     \
    {"link/" #name, #name, section, summary, RULE_PHASE_##phase, "java/lang/" #error},
#include "fuzz/mutate/breach/link_rules.def"
#undef RULE
};

RuleInfo rule_info(int rule) {
    if (rule >= FIRST_LINK_RULE) return link_rules[rule - FIRST_LINK_RULE];
    if (rule >= FIRST_VERIFY_RULE) {
        const VerifyRuleInfo *info = &verify_rules[rule - FIRST_VERIFY_RULE];
        return (RuleInfo){ids[rule], info->name, info->section, info->summary, RULE_PHASE_LINK, info->exception};
    }
    const FormatRuleInfo *info = &format_rules[rule];
    return (RuleInfo){ids[rule], info->name, info->section, info->summary, RULE_PHASE_DEFINE, info->exception};
}
