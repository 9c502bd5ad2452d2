/* Between the VM's members and java.lang.reflect's Field, Method and Constructor. */
#pragma once

#include "vm/classes/class.h"

/* The flags that JVMS tables 4.5-A and 4.6-A define. */
enum { FIELD_MODIFIERS = 0x50df, METHOD_MODIFIERS = 0x1dff };

/* These return NULL with an exception pending. May collect. A constructor gives a Constructor. */
Object *reflect_field(Thread *thread, Field *field);
Object *reflect_method(Thread *thread, Method *method);

Field *field_of_reflected(const Object *field);
Method *method_of_reflected(const Object *executable);

/* The Class[] inside a Method or Constructor. */
Object *reflected_parameter_types(const Object *executable);
