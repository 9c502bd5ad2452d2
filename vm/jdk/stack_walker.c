/* java.lang.StackWalker, which takes frames in batches while its first native call is still running. */
#include "vm/interp/invoke.h"
#include "vm/interp/stack.h"
#include "vm/jdk/member_name.h"
#include "vm/jdk/objects.h"
#include "vm/jdk/stack_trace.h"

#define WALKER_CLASS "java/lang/StackStreamFactory$AbstractStackWalker"

/* The modes of StackStreamFactory. */
enum { CLASSES_ONLY = 0x2, FINDS_CALLER = 0x4, SHOWS_HIDDEN = 0x20, LIVE_FRAMES = 0x100 };

static bool is_walker_class(const Class *klass) {
    return is_boot_class(klass, "java/lang/StackWalker") || is_boot_class(klass, WALKER_CLASS) ||
           (klass->super && is_boot_class(klass->super, WALKER_CLASS));
}

static void fill_frame_info(Object *info, Activation activation) {
    FIELD(int32_t, info, bci) = (int32_t)activation_offset(activation);
    member_name_set_method(FIELD(Object *, info, memberName), activation.method);
}

/* Moves `next` past the frames that it stores, and returns the index after the last. Collects only when it throws. */
static jint fill_batch(Thread *thread, Activation *next, jlong mode, jint count, jint start, Object *frames) {
    jint end = start;
    for (; next->method && end - start < count; *next = caller_of(*next)) {
        unsigned traits = method_traits(next->method);
        if ((traits & TRAIT_HIDDEN) && (!(mode & SHOWS_HIDDEN) || (mode & FINDS_CALLER))) continue;
        if ((mode & FINDS_CALLER) && end == start && (traits & TRAIT_CALLER_SENSITIVE)) {
            SCRATCH_ARENA(scratch);
            throw_unsupported(thread, "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                              method_name(&scratch, next->method));
            break;
        }
        if (mode & CLASSES_ONLY)
            set_element(frames, end++, next->method->owner->mirror);
        else
            fill_frame_info(ELEMENTS(Object *, frames)[end++], *next);
    }
    return end;
}

JVM_FUNCTION(jobject, JVM_CallStackWalk, JNIEnv *env, jobject walker, jlong mode, jint skip, jint count, jint start,
             jobjectArray frames) {
    ENTER_VM(env);
    if (mode & LIVE_FRAMES) {
        throw_unsupported(thread, "LiveStackFrame is not supported; use `jvmdiff trace` to see locals and operands");
        return NULL;
    }
    const Class *walker_class = system_class(thread, WALKER_CLASS);
    Activation next = innermost_activation(thread);
    while (next.method && is_walker_class(next.method->owner)) next = caller_of(next);
    for (jint i = 0; next.method && i < skip; i++) next = caller_of(next);
    jint end = fill_batch(thread, &next, mode, count, start, deref(frames));
    if (thread->exception) return NULL;
    jlong anchor = (jlong)(intptr_t)&next;
    Slot result = call_special(thread, walker, walker_class, "doStackWalk", "(JIIII)Ljava/lang/Object;", anchor, skip,
                               count, start, end);
    return hold(thread, result.ref);
}

/* The class library uses an anchor only on its own thread, and only until doStackWalk returns. */
JVM_FUNCTION(jint, JVM_MoreStackWalk, JNIEnv *env, jobject walker, jlong mode, jlong anchor, jint count, jint start,
             jobjectArray frames) {
    ENTER_VM(env);
    return fill_batch(thread, (Activation *)(intptr_t)anchor, mode & ~FINDS_CALLER, count, start, deref(frames));
}

JVM_FUNCTION(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject info) {
    ENTER_VM(env);
    const Method *method = PEER(Method, FIELD(Object *, deref(info), memberName));
    fill_stack_trace_element(thread, element, method, (uint32_t)FIELD(int32_t, deref(info), bci));
}
