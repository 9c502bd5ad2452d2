/* Words the failures of the flow engine. Each function returns false, for its caller to pass on. */
#pragma once

#include "vm/flow/engine.h"

/* Fails at the cursor, and shows the current frame. */
bool flow_fail(Flow *flow, VerifyRule rule, const char *format, ...) PRINTF_LIKE(3, 4) __attribute__((cold));

/* Fails at `offset`, for a rule that does not depend on types. */
bool flow_fail_at(Flow *flow, uint32_t offset, VerifyRule rule, const char *format, ...) PRINTF_LIKE(4, 5)
    __attribute__((cold));

bool flow_fail_encoding(Flow *flow, uint32_t offset) __attribute__((cold));
bool flow_fail_underflow(Flow *flow) __attribute__((cold));

/* Fails because there is a `found` where the instruction needs a `wanted`. */
bool flow_fail_type(Flow *flow, VerifyRule rule, VType found, VType wanted) __attribute__((cold));

/* The same, where what is wanted is no single type. */
bool flow_fail_kind(Flow *flow, VerifyRule rule, VType found, const char *wanted) __attribute__((cold));
