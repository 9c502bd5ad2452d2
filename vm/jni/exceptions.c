/* The JNI functions that raise and inspect exceptions. */
#include "vm/classes/names.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"

#include <stdio.h>

jint jni_Throw(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    thread->exception = deref(exception);
    if (!thread->exception) throw_null_pointer(thread);
    return JNI_OK;
}

jint jni_ThrowNew(JNIEnv *env, jclass type, const char *message) {
    ENTER_JNI(env);
    HANDLE_SCOPE(thread);
    Class *klass = class_of_handle(type);
    const char *descriptor = message ? "(Ljava/lang/String;)V" : "()V";
    if (!declared_method(klass, "<init>", descriptor)) {
        SCRATCH_ARENA(scratch);
        throw_new(thread, "java/lang/NoSuchMethodError", "%s: method '%s' not found", class_name(&scratch, klass),
                  method_signature(&scratch, NULL, "<init>", descriptor));
        return JNI_OK;
    }
    Handle text = hold(thread, new_string(thread, message));
    Object *exception = thread->exception ? NULL : construct(thread, klass, descriptor, text);
    if (exception) thread->exception = exception;
    return JNI_OK;
}

jthrowable jni_ExceptionOccurred(JNIEnv *env) {
    ENTER_VM(env);
    return new_local(thread, thread->exception);
}

/* Needs no turn: a collection may move the exception, but never makes it null. */
jboolean jni_ExceptionCheck(JNIEnv *env) {
    return __atomic_load_n(&thread_of(env)->exception, __ATOMIC_RELAXED) != NULL;
}

void jni_ExceptionClear(JNIEnv *env) {
    ENTER_VM(env);
    thread->exception = NULL;
}

void jni_ExceptionDescribe(JNIEnv *env) {
    ENTER_VM(env);
    HANDLE_SCOPE(thread);
    Handle exception = hold(thread, take_exception(thread));
    if (!exception) return;
    char *name = thread->peer ? string_text(get_ref(thread->peer, vm.known.Thread_name)) : NULL;
    fprintf(stderr, "Exception in thread \"%s\" ", name ? name : "");
    free(name);
    call_virtual(thread, exception, vm.known.Throwable, "printStackTrace", "()V");
    if (take_exception(thread)) dump_throwable(deref(exception));
}

void jni_FatalError(JNIEnv *env, const char *message) {
    printf("FATAL ERROR in native method: %s\n", message);
    fflush(stdout);
    abort();
}
