/* The JNI functions that call methods and make instances. */
#include "vm/jni/calls.h"

#include "vm/classes/link.h"
#include "vm/classes/names.h"
#include "vm/classes/select.h"
#include "vm/heap/allocate.h"
#include "vm/interp/invoke.h"
#include "vm/interp/throw.h"
#include "vm/jni/functions.h"
#include "vm/jni/references.h"

typedef enum { CALL_VIRTUAL, CALL_NONVIRTUAL, CALL_STATIC, CALL_CONSTRUCTOR } CallKind;

/* Native code passes its arguments in one of these. */
typedef struct {
    va_list *list;
    const jvalue *array;
} Arguments;

static Slot invoke_array(Thread *thread, Method *method, Handle receiver, const jvalue *values) {
    Slot slots[MAX_ARGUMENT_SLOTS], *slot = slots;
    if (!method_is(method, ACC_STATIC)) (slot++)->ref = deref(receiver);
    for (const char *type = method->info->descriptor + 1; *type != ')'; type = descriptor_skip(type)) {
        *slot = from_jvalue(*type, values++);
        if (*type == 'Z') slot->i = slot->i != 0;
        slot += type_slots(*type);
    }
    return invoke(thread, method, slots);
}

/* Returns NULL with an exception pending. */
static Method *choose_method(Thread *thread, CallKind kind, Handle receiver, Method *method) {
    if (kind == CALL_STATIC) return initialize_class(thread, method->owner) ? method : NULL;
    if (!deref(receiver)) {
        throw_null_pointer(thread);
        return NULL;
    }
    if (kind == CALL_VIRTUAL && !method_is_monomorphic(method) && !method_is_constructor(method))
        return select_method(thread, deref(receiver)->klass, method,
                             class_is_interface(method->owner) ? method->owner : NULL);
    if (!method_is(method, ACC_ABSTRACT)) return method;
    SCRATCH_ARENA(scratch);
    throw_new(thread, "java/lang/AbstractMethodError", "%s", method_name(&scratch, method));
    return NULL;
}

Object *allocate_instance(Thread *thread, Class *klass) {
    if (!klass) {
        throw_new(thread, "java/lang/InstantiationException", NULL);
    } else if (klass == vm.known.Class || !klass->file || (klass->access & (ACC_ABSTRACT | ACC_INTERFACE))) {
        SCRATCH_ARENA(scratch);
        throw_new(thread,
                  klass == vm.known.Class ? "java/lang/IllegalAccessException" : "java/lang/InstantiationException",
                  class_is_primitive(klass) ? NULL : "%s", class_name(&scratch, klass));
    }
    return thread->exception ? NULL : instantiate(thread, klass);
}

jobject jni_AllocObject(JNIEnv *env, jclass type) {
    ENTER_JNI(env);
    return new_local(thread, allocate_instance(thread, class_of_handle(type)));
}

/* `target` is the receiver, or the class to make an instance of. */
static jvalue call(JNIEnv *env, CallKind kind, jobject target, jmethodID id, Arguments arguments) {
    ENTER_JNI(env);
    if (kind == CALL_CONSTRUCTOR && !(target = jni_AllocObject(env, target))) return (jvalue){.j = 0};
    Method *method = choose_method(thread, kind, target, (Method *)id);
    if (!method) return (jvalue){.j = 0};
    Slot result = arguments.list ? invoke_list(thread, method, target, *arguments.list)
                                 : invoke_array(thread, method, target, arguments.array);
    if (thread->exception) return (jvalue){.j = 0};
    if (kind == CALL_CONSTRUCTOR) return (jvalue){.l = target};
    return to_jvalue(thread, *descriptor_result(method->info->descriptor), result);
}

/* Defines a function in its three forms. The last arguments are its parameters between `env` and the method. */
#define CALL(name, Type, member, kind, ...)                                                                            \
    Type jni_##name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...) {                                                 \
        va_list list;                                                                                                  \
        va_start(list, method);                                                                                        \
        jvalue result = call(env, kind, target, method, (Arguments){.list = &list});                                   \
        va_end(list);                                                                                                  \
        return (Type)result.member;                                                                                    \
    }                                                                                                                  \
    Type jni_##name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list given) {                                    \
        va_list list;                                                                                                  \
        va_copy(list, given);                                                                                          \
        jvalue result = call(env, kind, target, method, (Arguments){.list = &list});                                   \
        va_end(list);                                                                                                  \
        return (Type)result.member;                                                                                    \
    }                                                                                                                  \
    Type jni_##name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *array) {                              \
        return (Type)call(env, kind, target, method, (Arguments){.array = array}).member;                              \
    }
#define PRIMITIVE(Name, Type, letter, member)                                                                          \
    CALL(Call##Name##Method, Type, member, CALL_VIRTUAL, jobject target)                                               \
    CALL(CallNonvirtual##Name##Method, Type, member, CALL_NONVIRTUAL, jobject target, jclass type)                     \
    CALL(CallStatic##Name##Method, Type, member, CALL_STATIC, jclass target)

#include "vm/jni/types.def"
PRIMITIVE(Object, jobject, 'L', l)
PRIMITIVE(Void, void, 'V', j) // NOLINT(readability-avoid-return-with-void-value)
CALL(NewObject, jobject, l, CALL_CONSTRUCTOR, jclass target)
