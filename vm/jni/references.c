/* Local, global and weak references, and the functions that take any object. */
#include "vm/jni/references.h"

#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/vm.h"

/* HotSpot's limit on a request. More references than this can be made all the same. */
enum { MAX_LOCAL_CAPACITY = 65536 };

static bool is_local(const Thread *thread, jobject handle) {
    return (Object **)handle >= thread->handles && (Object **)handle < thread->handle_end;
}

/* Whether the running native method has a PushLocalFrame to undo. */
static bool has_pushed_frame(const Thread *thread) {
    return thread->local_frames.count && VEC_LAST(thread->local_frames) > thread->native_floor;
}

static bool is_in_current_frame(const Thread *thread, Object **slot) {
    return slot >= (has_pushed_frame(thread) ? VEC_LAST(thread->local_frames) : thread->native_floor);
}

/* Leaving a frame does not tidy the list, so that a native call costs nothing for it. */
static void drop_stale_free_locals(Thread *thread) {
    while (thread->free_locals.count &&
           (VEC_LAST(thread->free_locals) >= thread->handle_top || *VEC_LAST(thread->free_locals)))
        thread->free_locals.count--;
}

jobject new_local(Thread *thread, Object *object) {
    drop_stale_free_locals(thread);
    if (!object || !thread->free_locals.count || !is_in_current_frame(thread, VEC_LAST(thread->free_locals)))
        return hold(thread, object);
    Object **slot = VEC_POP(thread->free_locals);
    *slot = object;
    return (jobject)slot;
}

static void delete_local(Thread *thread, jobject handle) {
    if (!is_local(thread, handle) || !deref(handle)) return;
    drop_stale_free_locals(thread);
    *(Object **)handle = NULL;
    if (is_in_current_frame(thread, (Object **)handle)) VEC_PUSH(thread->free_locals, (Object **)handle);
}

EarlierException set_exception_aside(Thread *thread) {
    return (EarlierException){thread, thread->exception ? new_local(thread, take_exception(thread)) : NULL};
}

void restore_exception(EarlierException *earlier) {
    if (LIKELY(!earlier->exception)) return;
    if (!earlier->thread->exception) earlier->thread->exception = deref(earlier->exception);
    delete_local(earlier->thread, earlier->exception);
}

jobject jni_NewLocalRef(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return new_local(thread, deref(object));
}

void jni_DeleteLocalRef(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    delete_local(thread, object);
}

jint jni_EnsureLocalCapacity(JNIEnv *env, jint capacity) {
    return capacity >= 0 && capacity <= MAX_LOCAL_CAPACITY ? JNI_OK : JNI_ERR;
}

jint jni_PushLocalFrame(JNIEnv *env, jint capacity) {
    if (jni_EnsureLocalCapacity(env, capacity) != JNI_OK) return JNI_ERR;
    ENTER_VM(env);
    VEC_PUSH(thread->local_frames, thread->handle_top);
    return JNI_OK;
}

jobject jni_PopLocalFrame(JNIEnv *env, jobject result) {
    ENTER_VM(env);
    if (!has_pushed_frame(thread)) return result;
    Object *object = deref(result);
    thread->handle_top = VEC_POP(thread->local_frames);
    return new_local(thread, object);
}

jobject jni_NewGlobalRef(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return hold_globally(deref(object), GLOBAL_STRONG);
}

jweak jni_NewWeakGlobalRef(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    return hold_globally(deref(object), GLOBAL_WEAK);
}

void jni_DeleteGlobalRef(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!is_local(thread, object)) release_global(object);
}

void jni_DeleteWeakGlobalRef(JNIEnv *env, jweak object) { jni_DeleteGlobalRef(env, object); }

jobjectRefType jni_GetObjectRefType(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!object) return JNIInvalidRefType;
    if (is_local(thread, object)) return (Object **)object < thread->handle_top ? JNILocalRefType : JNIInvalidRefType;
    GlobalKind kind = ((const GlobalHandle *)object)->kind;
    return kind == GLOBAL_STRONG ? JNIGlobalRefType : kind == GLOBAL_WEAK ? JNIWeakGlobalRefType : JNIInvalidRefType;
}

jboolean jni_IsSameObject(JNIEnv *env, jobject a, jobject b) {
    ENTER_VM(env);
    return deref(a) == deref(b);
}

jint jni_MonitorEnter(JNIEnv *env, jobject object) {
    ENTER_JNI(env);
    if (deref(object))
        monitor_enter(thread, deref(object), NULL, false);
    else
        throw_null_pointer(thread);
    return thread->exception ? JNI_ERR : JNI_OK;
}

jint jni_MonitorExit(JNIEnv *env, jobject object) {
    ENTER_JNI(env);
    if (!deref(object))
        throw_null_pointer(thread);
    else if (!monitor_exit(thread, deref(object), NULL))
        throw_new(thread, "java/lang/IllegalMonitorStateException", "current thread is not owner");
    return thread->exception ? JNI_ERR : JNI_OK;
}
