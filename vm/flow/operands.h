/* The types that each instruction requires of its operands (JVMS 4.9.2 and 4.10.1.9). */
#pragma once

#include "vm/flow/engine.h"
#include "vm/flow/subtyping.h"

/* Checks the current types against the instruction at the cursor, which has passed flow_check_constraints. */
bool flow_check_operands(Flow *flow);

/* Assignability, as the verifier at work sees it. */
static inline bool flow_is_assignable(Flow *flow, VType from, VType to) {
    return from == to || (flow->mode == FLOW_CHECKING ? vtype_checks_as : vtype_infers_as)(flow->types, from, to);
}

/* Whether a proper superclass of the class in hand has this name. To HotSpot's type inference an interface has none. */
static inline bool flow_extends(const Flow *flow, const char *name) {
    return (flow->mode == FLOW_CHECKING || !(flow->file->access & ACC_INTERFACE)) && find_superclass(flow->types, name);
}

/* Fails by `rule` unless `found` is assignable to `wanted`. */
bool flow_expect(Flow *flow, VerifyRule rule, VType found, VType wanted);
