/* Exceptions that the VM raises. An exception is pending in thread->exception until the interpreter or JNI takes it.
 * Throwing replaces the pending one, and may collect. */
#pragma once

#include "vm/threads/thread.h"

/* `name` is a class of the JDK in internal form. A NULL `format` gives no message. */
void throw_new(Thread *thread, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);

/* As throw_new, with the pending exception as the cause. */
void throw_wrapped(Thread *thread, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);

/* Replaces the pending exception with one that is constructed from it alone. */
void wrap_exception(Thread *thread, const char *name);

void throw_null_pointer(Thread *thread);

/* These run no Java code, and so work with the stack or the heap exhausted. */
void throw_stack_overflow(Thread *thread);
void throw_out_of_memory(Thread *thread, const char *message);

bool exception_is(const Thread *thread, const Class *klass);

/* Returns the pending exception and clears it. */
Object *take_exception(Thread *thread);

/* Prints a throwable and its causes to standard error without running Java code. */
void dump_throwable(const Object *throwable);
