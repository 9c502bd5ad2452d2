/* Between the VM's members and java.lang.reflect's Field, Method and Constructor. */
#pragma once

#include "vm/classes/class.h"

/* These return NULL with an exception pending. May collect. A constructor gives a Constructor. */
Object *reflect_field(Thread *thread, Field *field);
Object *reflect_method(Thread *thread, Method *method);

Field *field_of_reflected(const Object *field);
Method *method_of_reflected(const Object *executable);
