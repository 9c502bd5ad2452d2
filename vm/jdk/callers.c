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

/* Returns the number of classes, and stores them unless `array` is NULL. */
static int32_t list_context(const Thread *thread, Object *array) {
    int32_t count = 0;
    for (Activation at = innermost_activation(thread); (at = skip_go_betweens(at)).method; at = caller_of(at)) {
        if (method_is(at.method, ACC_NATIVE)) continue;
        if (array) set_element(array, count, at.method->owner->mirror);
        count++;
    }
    return count;
}

JVM_FUNCTION(jobjectArray, JVM_GetClassContext, JNIEnv *env) {
    ENTER_VM(env);
    Object *array = new_array_of(thread, vm.known.Class, list_context(thread, NULL));
    if (array) list_context(thread, array);
    return hold(thread, array);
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

/* An array of the domains behind the handles that were made since `first`, or NULL if there are none. */
static Handle gather_domains(Thread *thread, Object **first) {
    size_t count = (size_t)(thread->handle_top - first);
    if (!count) return NULL;
    Handle array =
        hold_new_array(thread, load_class(thread, &vm.classes.boot, "java/security/ProtectionDomain"), count);
    for (size_t i = 0; array && i < count; i++) put_element(thread, array, i, first[i]);
    return array;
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

    Handle domains = gather_domains(thread, first);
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
