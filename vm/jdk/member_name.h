/* java.lang.invoke.MemberName, whose peer is a Field or a Method. */
#pragma once

#include "vm/classes/class.h"

/* Makes a MemberName stand for a running method, as StackWalker needs. Never collects. */
void member_name_set_method(Object *member_name, Method *method);
