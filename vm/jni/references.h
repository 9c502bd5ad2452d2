/* What the JNI functions share: local references, and the way in for those that may run Java code. */
#pragma once

#include "vm/classes/class.h"
#include "vm/jni/enter.h"

/* A local reference for native code, in the place of a deleted one if there is any. Never collects. */
jobject new_local(Thread *thread, Object *object);

/* A value for native code. A reference becomes a new local one. */
static inline jvalue to_jvalue(Thread *thread, char letter, Slot value) {
    return type_is_reference(letter) ? (jvalue){.l = new_local(thread, value.ref)} : (jvalue){.j = value.j};
}

static inline Slot from_jvalue(char letter, const jvalue *value) {
    return type_is_reference(letter) ? (Slot){.ref = deref(value->l)} : load_value(value, letter);
}

typedef struct {
    Thread *thread;
    jobject exception;
} EarlierException;

EarlierException set_exception_aside(Thread *thread);
void restore_exception(EarlierException *earlier);

/* As ENTER_VM, for a function that may throw or run Java code. Libraries do call those with an exception pending, which
 * the rest of the VM does not expect. It is pending again afterwards, unless the function throws its own. */
#define ENTER_JNI(env)                                                                                                 \
    ENTER_VM(env);                                                                                                     \
    __attribute__((cleanup(restore_exception), unused)) EarlierException earlier_exception = set_exception_aside(thread)
