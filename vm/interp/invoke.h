/* Calls from C into Java. No exception may be pending before. All may collect, and give zero with an exception pending.
 */
#pragma once

#include "vm/classes/class.h"

#include <stdarg.h>

enum { MAX_ARGUMENT_SLOTS = 256 };

/* Runs exactly this method of a linked class. `arguments` has the receiver first, and two slots for a long or double.
 */
Slot invoke(Thread *thread, Method *method, const Slot *arguments);

/* The same with arguments as JNI passes them: promoted C values, and Handles. `receiver` is ignored if static. */
Slot invoke_list(Thread *thread, Method *method, Handle receiver, va_list arguments);

/* These take such arguments too, and name a method that the JDK is known to have. call_static and construct initialise
 * the class first, and pass on the failure when `klass` is NULL. */
Slot call_static(Thread *thread, Class *klass, const char *name, const char *descriptor, ...);
Slot call_virtual(Thread *thread, Handle receiver, const Class *declaring, const char *name, const char *descriptor,
                  ...);
Slot call_special(Thread *thread, Handle receiver, const Class *declaring, const char *name, const char *descriptor,
                  ...);
Object *construct(Thread *thread, Class *klass, const char *descriptor, ...);

/* For C code that recurses on its input. Returns false with StackOverflowError pending if the C stack is nearly used
 * up. */
bool check_native_stack(Thread *thread);
