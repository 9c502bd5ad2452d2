/* java.lang.Object, String.intern and java.lang.ref. */
#include "vm/jdk/objects.h"

static jclass get_class(JNIEnv *env, jobject self) { return hold(thread_of(env), deref(self)->klass->mirror); }
static jobject clone_self(JNIEnv *env, jobject self) {
    return hold(thread_of(env), clone_object(thread_of(env), self));
}
static void wait_on(JNIEnv *env, jobject self, jlong millis) { monitor_wait(thread_of(env), self, millis); }
static void notify_one(JNIEnv *env, jobject self) { monitor_notify(thread_of(env), deref(self), false); }
static void notify_all(JNIEnv *env, jobject self) { monitor_notify(thread_of(env), deref(self), true); }

JVM_FUNCTION(jint, JVM_IHashCode, JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return deref(object) ? identity_hash(deref(object)) : 0;
}

const VmNative object_natives[] = {
    {"getClass", get_class},
    {"hashCode", JVM_IHashCode},
    {"clone", clone_self},
    {"wait", wait_on},
    {"notify", notify_one},
    {"notifyAll", notify_all},
    {0},
};

JVM_FUNCTION(jstring, JVM_InternString, JNIEnv *env, jstring string) {
    ENTER_VM(env);
    return hold(thread, intern_string(deref(string)));
}

JVM_FUNCTION(jobject, JVM_GetAndClearReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    Handle list = hold(thread, vm.heap.pending_references);
    vm.heap.pending_references = NULL;
    return list;
}

JVM_FUNCTION(jboolean, JVM_HasReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    return vm.heap.pending_references != NULL;
}

JVM_FUNCTION(void, JVM_WaitForReferencePendingList, JNIEnv *env) {
    ENTER_VM(env);
    while (!vm.heap.pending_references) block_thread(thread, &vm.scheduler.awaiting_references, NO_DEADLINE);
}

JVM_FUNCTION(jboolean, JVM_ReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    ENTER_VM(env);
    return get_ref(deref(reference), vm.known.Reference_referent) == deref(object);
}

JVM_FUNCTION(jboolean, JVM_PhantomReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_FUNCTION(void, JVM_ReferenceClear, JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    set_ref(deref(reference), vm.known.Reference_referent, NULL);
}
