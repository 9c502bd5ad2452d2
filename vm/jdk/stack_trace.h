/* java.lang.StackTraceElement. Both may collect, and fail with an exception pending. */
#pragma once

#include "vm/classes/class.h"

bool fill_stack_trace_element(Thread *thread, Handle element, const Method *method, uint32_t offset);

/* Up to `max_depth` of the innermost frames of a thread, as a StackTraceElement[]. Null, with nothing
 * thrown, if it is not alive. */
Object *stack_trace_of(Thread *thread, Handle peer, size_t max_depth);
