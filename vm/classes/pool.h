/* The run-time constant pool (JVMS 5.1 and 5.4.3). An entry resolves once, and one that failed with a LinkageError
 * fails the same way again. Everything here may collect, and returns NULL or false with an exception pending. */
#pragma once

#include "vm/classes/class.h"

Class *pool_class(Thread *thread, Class *klass, uint16_t index);
Field *pool_field(Thread *thread, Class *klass, uint16_t index);
Method *pool_method(Thread *thread, Class *klass, uint16_t index);

/* For the uses that allow both tags: checks that a method's is InterfaceMethodref just if its class is an interface. */
bool check_method_tag(Thread *thread, Class *klass, uint16_t index);

/* The slot that holds the value of a String, Class, MethodType, MethodHandle or Dynamic entry. A Dynamic entry of a
 * primitive type is boxed. The slot lives as long as the class. */
Object **pool_object(Thread *thread, Class *klass, uint16_t index);
/* Likewise, for ldc of a dynamic constant of a primitive type. Where one attempt fails and another does not, HotSpot
 * lets the error win from then on. `stands` says whether that can no longer happen. */
Object **pool_box(Thread *thread, Class *klass, uint16_t index, bool *stands);

/* If the pending exception is a LinkageError, keeps it with the class and returns its slot. Otherwise returns NULL. */
Object **keep_linkage_error(Thread *thread, Class *klass);

/* Throws a new error with the class and message of one that was kept. HotSpot repeats the cause for a constant, but not
 * for a call site. */
void throw_again(Thread *thread, Object **error, bool with_cause);
