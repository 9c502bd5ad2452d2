/* The conversions that reflection allows: identity and widening (JLS 5.1.2). Types are descriptor letters. All return
 * false with IllegalArgumentException pending. */
#pragma once

#include "vm/heap/object.h"

bool widen(Thread *thread, Slot *value, char from, char to);

/* Unboxes first. */
bool widen_box(Thread *thread, const Object *box, char to, Slot *value);
