/* The entries of the constant pool that java.lang.invoke resolves for the VM (JVMS 5.4.3.5 and 5.4.3.6). Nothing here
 * remembers its result. Everything may collect, and leaves an exception pending on failure. */
#pragma once

#include "vm/classes/class.h"

Object *resolve_method_type(Thread *thread, Class *klass, const char *descriptor);
Object *resolve_method_handle(Thread *thread, Class *klass, uint16_t index);

/* A primitive value comes boxed. Null is a result too. */
Object *resolve_dynamic_constant(Thread *thread, Class *klass, uint16_t index);

/* A static method that does the work of a call, given its arguments and then the appendix. Both live as long as the
 * calling class. */
typedef struct {
    Method *invoker;   /* NULL on failure */
    Object **appendix; /* NULL if the invoker takes none */
} LinkedCall;

LinkedCall link_call_site(Thread *thread, Class *klass, uint16_t index);

/* Links a call of invoke, invokeExact or an access mode of VarHandle. `index` is its Methodref. */
LinkedCall link_polymorphic_call(Thread *thread, Class *klass, uint16_t index, const Method *resolved);
