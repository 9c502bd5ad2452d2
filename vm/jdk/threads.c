/* java.lang.Thread, and the locks that the JDK's native code asks the VM for. */
#include "vm/jdk/objects.h"
#include "vm/threads/lifecycle.h"
#include "vm/threads/quantum.h"
#include "vm/threads/waiting.h"

JVM_FUNCTION(jobject, JVM_CurrentThread, JNIEnv *env, jclass klass) {
    ENTER_VM(env);
    return hold(thread, thread->peer);
}

JVM_FUNCTION(void, JVM_StartThread, JNIEnv *env, jobject peer) {
    ENTER_VM(env);
    thread_start(thread, peer);
}

JVM_FUNCTION(void, JVM_Yield, JNIEnv *env, jclass klass) {
    ENTER_VM(env);
    end_quantum(thread);
    thread_poll(thread);
}

JVM_FUNCTION(void, JVM_Sleep, JNIEnv *env, jclass klass, jlong millis) {
    ENTER_VM(env);
    thread_sleep(thread, millis);
}

/* The class library has already set the interrupt status. */
JVM_FUNCTION(void, JVM_Interrupt, JNIEnv *env, jobject peer) {
    ENTER_VM(env);
    Thread *target = thread_of_peer(deref(peer));
    if (target) thread_alert(target);
}

JVM_FUNCTION(jboolean, JVM_HoldsLock, JNIEnv *env, jclass klass, jobject object) {
    ENTER_VM(env);
    if (object) return monitor_is_held(thread, deref(object));
    throw_null_pointer(thread);
    return false;
}

JVM_FUNCTION(void, JVM_StopThread, JNIEnv *env, jobject peer, jobject throwable) {
    ENTER_VM(env);
    Thread *target = thread_of_peer(deref(peer));
    if (target == thread)
        thread->exception = deref(throwable);
    else if (target)
        thread_stop(target, deref(throwable));
    else
        FIELD_AT(uint8_t, deref(peer), vm.known.Thread_stillborn) = true;
}

JVM_FUNCTION(void, JVM_SuspendThread, JNIEnv *env, jobject peer) {
    ENTER_VM(env);
    Thread *target = thread_of_peer(deref(peer));
    if (target) thread_suspend(target);
}

JVM_FUNCTION(void, JVM_ResumeThread, JNIEnv *env, jobject peer) {
    ENTER_VM(env);
    Thread *target = thread_of_peer(deref(peer));
    if (target) thread_resume(target);
}

/* The scheduler reads a priority from the java.lang.Thread, and the system's threads stay nameless. */
JVM_FUNCTION(void, JVM_SetThreadPriority, JNIEnv *env, jobject peer, jint priority) {}
JVM_FUNCTION(void, JVM_SetNativeThreadName, JNIEnv *env, jobject peer, jstring name) {}

JVM_FUNCTION(jobjectArray, JVM_GetAllThreads, JNIEnv *env, jclass klass) {
    ENTER_VM(env);
    return hold_live_threads(thread);
}

JVM_FUNCTION(void *, JVM_RawMonitorCreate, void) {
    pthread_mutex_t *mutex = xcalloc(1, sizeof(pthread_mutex_t));
    pthread_mutex_init(mutex, NULL);
    return mutex;
}

JVM_FUNCTION(void, JVM_RawMonitorDestroy, void *mutex) {
    pthread_mutex_destroy(mutex);
    free(mutex);
}

JVM_FUNCTION(jint, JVM_RawMonitorEnter, void *mutex) { return pthread_mutex_lock(mutex); }
JVM_FUNCTION(void, JVM_RawMonitorExit, void *mutex) { pthread_mutex_unlock(mutex); }
