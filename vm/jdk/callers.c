/* Who is calling: for caller-sensitive methods, serialisation and the security manager. */
#include "vm/interp/stack.h"
#include "vm/jdk/objects.h"

static bool is_method(const Method *method, const char *class_name, const char *name) {
    return strcmp(method->info->name, name) == 0 && is_boot_class(method->owner, class_name);
}

/* Whether the method only passes on a call by reflection or through a method handle. */
static bool is_go_between(Method *method) {
    if (method_traits(method) & TRAIT_LAMBDA_FORM) return true;
    if (method->owner->loader->object && !method->owner->loader->reflective) return false;
    if (is_method(method, "java/lang/reflect/Method", "invoke")) return true;
    for (const Class *klass = method->owner->super; klass; klass = klass->super)
        if (is_boot_class(klass, "jdk/internal/reflect/MethodAccessorImpl")) return true;
    return false;
}

static Activation skip_go_betweens(Activation at) {
    while (at.method && is_go_between(at.method)) at = caller_of(at);
    return at;
}

JVM_FUNCTION(jclass, JVM_GetCallerClass, JNIEnv *env) {
    ENTER_VM(env);
    Activation asker = caller_of(innermost_activation(thread));
    if (!asker.method) return NULL;
    if (!(method_traits(asker.method) & TRAIT_CALLER_SENSITIVE)) {
        throw_new(thread, "java/lang/InternalError", "CallerSensitive annotation expected at frame 1");
        return NULL;
    }
    Activation caller = skip_go_betweens(caller_of(asker));
    return caller.method ? hold(thread, caller.method->owner->mirror) : NULL;
}

/* An array of the objects behind the handles that were made since `first`. */
static Handle gather_handles(Thread *thread, Object **first, const char *component) {
    size_t count = (size_t)(thread->handle_top - first);
    Handle array = hold_new_array(thread, load_class(thread, &vm.classes.boot, component), count);
    for (size_t i = 0; array && i < count; i++) put_element(thread, array, i, first[i]);
    return array;
}

JVM_FUNCTION(jobjectArray, JVM_GetClassContext, JNIEnv *env) {
    ENTER_VM(env);
    Object **first = thread->handle_top;
    for (Activation at = innermost_activation(thread); (at = skip_go_betweens(at)).method; at = caller_of(at))
        if (!method_is(at.method, ACC_NATIVE)) hold(thread, at.method->owner->mirror);
    return gather_handles(thread, first, "java/lang/Class");
}

JVM_FUNCTION(jobject, JVM_LatestUserDefinedLoader, JNIEnv *env) {
    ENTER_VM(env);
    for (Activation at = innermost_activation(thread); at.method; at = caller_of(at)) {
        const Loader *loader = at.method->owner->loader;
        if (!loader->privileged && !loader->reflective) return hold(thread, loader->object);
    }
    return NULL;
}

static void hold_once(Thread *thread, Object **first, Object *object) {
    while (first < thread->handle_top && *first != object) first++;
    if (first == thread->handle_top) hold(thread, object);
}

/* The locals of AccessController.executePrivileged. */
enum { CONTEXT_LOCAL = 1, CALLER_LOCAL = 2 };

/* The protection domains on the stack, as far as the caller of the innermost doPrivileged. */
JVM_FUNCTION(jobject, JVM_GetStackAccessControlContext, JNIEnv *env, jclass klass) {
    ENTER_VM(env);
    Object **first = thread->handle_top;
    Activation at = innermost_activation(thread);
    for (; at.method && !is_method(at.method, "java/security/AccessController", "executePrivileged");
         at = caller_of(at))
        hold_once(thread, first, at.method->owner->protection_domain);
    bool privileged = at.method != NULL;
    const Class *caller = privileged ? class_of_mirror(activation_local(at, CALLER_LOCAL)->ref) : NULL;
    if (caller) hold_once(thread, first, caller->protection_domain);

    Handle domains =
        thread->handle_top > first ? gather_handles(thread, first, "java/security/ProtectionDomain") : NULL;
    Handle given = privileged ? hold(thread, activation_local(at, CONTEXT_LOCAL)->ref) : NULL;
    if (thread->exception || (privileged && !domains && !given)) return NULL;
    Handle context = hold_new(thread, "java/security/AccessControlContext");
    if (!context) return NULL;
    SET_FIELD(thread, context, context, deref(domains));
    SET_FIELD(thread, context, privilegedContext, deref(given));
    FIELD(uint8_t, deref(context), isPrivileged) = privileged;
    FIELD(uint8_t, deref(context), isAuthorized) = true;
    return context;
}

JVM_FUNCTION(jobject, JVM_GetInheritedAccessControlContext, JNIEnv *env, jclass klass) {
    ENTER_VM(env);
    return hold(thread, get_ref(thread->peer, OFFSET_OF(vm.known.Thread, inheritedAccessControlContext)));
}
