#include "vm/flow/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_SLOTS_SHOWN = 24 };

/* A message that is too long is cut, between two characters. */
PRINTF_LIKE(2, 0) static void append_list(ClassError *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    if ((size_t)vsnprintf(error->message + used, room, format, arguments) < room) return;
    for (char *last = error->message + sizeof error->message - 2; last > error->message && (*last & 0x80); last--)
        *last = '\0';
}

PRINTF_LIKE(2, 3) static void append(ClassError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(error, format, arguments);
    va_end(arguments);
}

static void append_slots(Flow *flow, const char *title, const VType *slots, uint32_t count) {
    append(flow->error, "\n  %s: [", title);
    for (uint32_t i = 0; i < count && i < MOST_SLOTS_SHOWN; i++)
        append(flow->error, "%s%s", i ? ", " : "", vtype_describe(flow->types, slots[i]));
    append(flow->error, "%s]", count > MOST_SLOTS_SHOWN ? ", ..." : "");
}

static void append_frame(Flow *flow) {
    append_slots(flow, "locals", flow->locals.slots, flow_locals_in_use(flow));
    append_slots(flow, "stack", flow->stack.slots, flow->stack.count);
    if (flow->this_uninitialized) append(flow->error, "\n  flags: [flagThisUninit]");
}

PRINTF_LIKE(4, 0)
static void record(Flow *flow, uint32_t offset, VerifyRule rule, const char *format, va_list arguments) {
    ClassError *error = flow->error;
    const VerifyRuleInfo *info = &verify_rules[rule];
    flow->broken = rule;
    error->exception = info->exception;
    error->rule = info->name;
    error->message[0] = '\0';
    append(error, "%s.%s%s at offset %u", flow->file->name, flow->method->name, flow->method->descriptor, offset);
    uint32_t opcode = flow_starts_instruction(flow, offset) ? flow->code->code.data[offset] : OPCODE_COUNT;
    if (opcode < OPCODE_COUNT) append(error, " (%s)", opcode_table[opcode].name);
    append(error, ": ");
    append_list(error, format, arguments);
    append(error, " [rule %s, JVMS %s]", info->name, info->section);
}

bool flow_fail(Flow *flow, VerifyRule rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(flow, flow->instruction.offset, rule, format, arguments);
    va_end(arguments);
    append_frame(flow);
    return false;
}

bool flow_fail_at(Flow *flow, uint32_t offset, VerifyRule rule, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    record(flow, offset, rule, format, arguments);
    va_end(arguments);
    return false;
}

bool flow_fail_encoding(Flow *flow, uint32_t offset) {
    return flow_fail_at(flow, offset, VERIFY_instruction_encoding, "bad instruction with opcode %u",
                        flow->code->code.data[offset]);
}

bool flow_fail_underflow(Flow *flow) {
    return flow_fail(flow, VERIFY_stack_underflow, "pops %u from a stack of %u", flow->pops, flow->stack.count);
}

bool flow_fail_kind(Flow *flow, VerifyRule rule, VType found, const char *wanted) {
    return flow_fail(flow, rule, "needs %s, but finds %s", wanted, vtype_describe(flow->types, found));
}

bool flow_fail_type(Flow *flow, VerifyRule rule, VType found, VType wanted) {
    bool premature = vtype_is_uninitialized(found) && vtype_is_object(wanted);
    return flow_fail_kind(flow, premature ? VERIFY_uninitialized_use : rule, found,
                          vtype_describe(flow->types, wanted));
}
