/* The types that field accesses and calls require: arguments, receivers, constructors and protected members. */
#pragma once

#include "vm/flow/engine.h"

/* The part of flow_check_operands for getstatic to invokedynamic. */
bool flow_check_member_use(Flow *flow);
